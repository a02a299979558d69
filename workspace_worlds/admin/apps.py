from django.apps import AppConfig


class AdminConfig(AppConfig):
    name = "workspace_worlds.admin"
    label = "worlds_admin"
