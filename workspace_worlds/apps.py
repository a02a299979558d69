from django.apps import AppConfig


class WorkspaceWorldsConfig(AppConfig):
    name = "workspace_worlds"

    def ready(self) -> None:
        from graders.language.clauses import SCORERS
        from workspace_worlds.triage.scorer import triage_clause

        SCORERS["email_triage"] = triage_clause
