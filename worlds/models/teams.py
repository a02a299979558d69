from django.conf import settings
from django.db import models


class Team(models.Model):
    name = models.SlugField(max_length=100, unique=True)
    may_run_code = models.BooleanField(default=False, help_text="Its tasks may hold Python graders.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Member(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="member_once")]


class TeamKey(models.Model):
    """Opens the control API for one team. Only its hash is kept."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="keys")
    label = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.label or f"Key {self.pk}"
