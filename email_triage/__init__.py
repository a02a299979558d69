"""An email triage game for agents. It needs no server, database or Django."""

from email_triage.env import EmailTriageEnv, EpisodeError
from email_triage.inboxes import build_inbox
from email_triage.models import Action, Observation, Reward
from email_triage.tasks import TASKS

__all__ = ["TASKS", "Action", "EmailTriageEnv", "EpisodeError", "Observation", "Reward", "build_inbox"]
