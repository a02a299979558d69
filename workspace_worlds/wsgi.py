import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "workspace_worlds.settings")
application = get_wsgi_application()

import workspace_worlds.urls  # noqa: E402, F401  Now, rather than during the first request.
