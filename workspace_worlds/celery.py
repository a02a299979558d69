import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "workspace_worlds.settings")

app = Celery("workspace_worlds")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
