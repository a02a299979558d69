from django.apps import AppConfig


class LivingConfig(AppConfig):
    name = "living"

    def ready(self) -> None:
        from living import reactions, seeding, waiting, watching  # noqa: F401
