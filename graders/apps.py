from django.apps import AppConfig


class GradersConfig(AppConfig):
    name = "graders"

    def ready(self) -> None:
        from graders.api.tasks import assignment
        from worlds.api.provisioning import ASSIGNMENTS

        ASSIGNMENTS["task"] = assignment
