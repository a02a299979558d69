"""One JSON object to a line, with no token or key in it."""

import logging
import re
from typing import Any

from pythonjsonlogger.json import JsonFormatter

# Ours by their prefixes, and any other by the place that it stands in.
SECRET = re.compile(
    r"ww[tk]_[\w.:-]+|(?<=Bearer )[\w.~+/=-]+|(?<=/admin/enter/)[\w./:-]+|(?<=:)[^\s:/@\"]+(?=@[\w.-]+:\d)"
)


class Formatter(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger"}
        # Django attaches the whole request, and Celery a task's arguments.
        super().__init__("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")
        self._skip_fields |= {"request", "data"}

    def format(self, record: logging.LogRecord) -> str:
        return SECRET.sub("[hidden]", super().format(record))


def configuration() -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": f"{__name__}.Formatter"}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["console"], "level": "WARNING"},
        # An agent's refused call is in its world's call log, and is no fault of the service.
        "loggers": {"django.request": {"level": "ERROR"}},
    }
