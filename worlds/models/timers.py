from django.db import models

from worlds.models.records import Record, record_index


class Timer(Record):
    due_at = models.DateTimeField()
    handler = models.TextField()
    payload = models.JSONField()

    class Meta(Record.Meta):
        indexes = [record_index("due_at", "serial", name="timer_order")]
