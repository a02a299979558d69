from typing import Any

from django.core.management.base import BaseCommand

from google_api.coverage import coverage_page


class Command(BaseCommand):
    help = "Print docs/coverage.md."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(coverage_page())
