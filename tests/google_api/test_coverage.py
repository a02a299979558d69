from pathlib import Path

from google_api.coverage import coverage_page


def test_the_coverage_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "coverage.md"
    assert page.read_text() == coverage_page(), "Run: python manage.py coverage > docs/coverage.md"
