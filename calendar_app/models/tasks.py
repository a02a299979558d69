from django.db import models

from worlds.models import Record, record_index


class TaskList(Record):
    """The key is `user/list_id`. A user's first list is their default one."""

    user = models.TextField()
    list_id = models.TextField()
    title = models.TextField()
    updated = models.DateTimeField()

    class Meta(Record.Meta):
        indexes = [record_index("user", "serial", name="task_list_order")]


class Task(Record):
    """The key is `user/task_id`, so a task stays the same object when it moves to another list."""

    user = models.TextField()
    list_id = models.TextField()
    task_id = models.TextField(db_collation="C")
    parent = models.TextField(blank=True)
    # Order among siblings. There are gaps, so that placing a task seldom rewrites any other.
    position = models.BigIntegerField()
    title = models.TextField(blank=True)
    notes = models.TextField(blank=True)
    due = models.DateField(null=True, blank=True)
    completed = models.DateTimeField(null=True, blank=True)
    hidden = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)
    links = models.JSONField(default=list, blank=True)
    updated = models.DateTimeField()

    class Meta(Record.Meta):
        indexes = [record_index("user", "list_id", "position", "task_id", name="task_order")]
