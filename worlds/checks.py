from typing import Any

from django.core import checks

from worlds.models import Record, record_models


@checks.register(checks.Tags.models)
def records_keep_their_guards(**_: Any) -> list[checks.Error]:
    """A record that loses the base constraints could be changed inside a snapshot."""
    return [
        checks.Error(
            "A record's Meta must extend Record.Meta and keep its constraints.", obj=model, id="worlds.E001"
        )
        for model in record_models()
        if not {type(c) for c in Record._meta.constraints} <= {type(c) for c in model._meta.constraints}
    ]
