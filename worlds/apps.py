from django.apps import AppConfig


class WorldsConfig(AppConfig):
    name = "worlds"

    def ready(self) -> None:
        from worlds import checks  # noqa: F401
