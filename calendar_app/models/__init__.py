from calendar_app.models.calendars import AclRule, Calendar, Revision, Subscription
from calendar_app.models.events import Event
from calendar_app.models.tasks import Task, TaskList

__all__ = ["AclRule", "Calendar", "Event", "Revision", "Subscription", "Task", "TaskList"]
