from django.apps import AppConfig


class DriveConfig(AppConfig):
    name = "drive"

    def ready(self) -> None:
        from drive import api, attaching, kinds, seeding  # noqa: F401
