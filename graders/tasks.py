"""Celery's side of grading."""

import logging

from celery import shared_task
from kombu.exceptions import OperationalError

from graders.actions import grades, tasks

logger = logging.getLogger(__name__)


@shared_task
def run_grade(grade_id: str) -> None:
    grades.run_grade(grade_id)


@shared_task
def requeue_grades() -> None:
    for grade_id in grades.overdue_grades():
        send_to_worker(grade_id)


@shared_task
def clean_up() -> None:
    grades.remove_expired_grades()
    tasks.remove_deleted_tasks()


def send_to_worker(grade_id: str) -> None:
    try:
        run_grade.delay(grade_id)
    except OperationalError as error:
        logger.warning("The broker missed the grade %s, which will be sent again: %s", grade_id, error)
