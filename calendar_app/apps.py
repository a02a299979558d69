from importlib import import_module

from django.apps import AppConfig


class CalendarConfig(AppConfig):
    name = "calendar_app"
    verbose_name = "Calendar and Tasks"

    def ready(self) -> None:
        for part in ("actions.automatic", "api", "kinds", "seeding", "tools"):
            import_module(f"{self.name}.{part}")
