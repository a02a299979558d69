from importlib import import_module
from pkgutil import walk_packages

from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "mail"

    def ready(self) -> None:
        handlers = [module.name for module in walk_packages(import_module("mail.api").__path__, "mail.api.")]
        for module in [*handlers, "mail.kinds", "mail.seeding", "mail.tools"]:
            import_module(module)
