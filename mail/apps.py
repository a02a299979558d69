from importlib import import_module

from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "mail"

    def ready(self) -> None:
        for part in ("api", "kinds", "seeding"):
            import_module(f"mail.{part}")
