from pathlib import Path

import pytest

from google_api.coverage import coverage_page
from google_api.handlers import HANDLERS
from tests.support import conformance


def test_the_coverage_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "coverage.md"
    assert page.read_text() == coverage_page(), "Run: python manage.py coverage > docs/coverage.md"


def test_every_emulated_method_was_called_through_googles_client(request):
    """Runs last."""
    if request.config.option.keyword or request.config.option.markexpr or request.config.option.file_or_dir:
        pytest.skip("Only a run of all the tests can show this.")
    assert sorted(HANDLERS.keys() - conformance.called_by_googles_client) == []
