from django.apps import AppConfig


class DriveConfig(AppConfig):
    name = "drive"

    def ready(self) -> None:
        from drive import api, kinds, seeding  # noqa: F401
