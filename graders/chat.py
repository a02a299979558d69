"""One question to an OpenAI-compatible endpoint, with retries. It needs no Django."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import httpx

T = TypeVar("T")

PAUSES = (1.0, 2.0, 4.0, 8.0)  # Seconds before each further attempt.


class ModelFailure(Exception):
    pass


def ask(url: str, key: str, request: dict[str, Any], read: Callable[[dict[str, Any]], T]) -> T:
    """What `read` makes of the model's message. One that it cannot read is asked for again."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    for pause in (0, *PAUSES):
        time.sleep(pause)
        try:
            response = httpx.post(
                f"{url.rstrip('/')}/chat/completions", json=request, headers=headers, timeout=300
            )
            if response.is_success:
                return read(response.json()["choices"][0]["message"])
            # Not the body: some providers repeat part of the key in it.
            problem = f"it answered {response.status_code}"
            if response.status_code < 500 and response.status_code not in (408, 429):
                break
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            problem = f"it could not be reached ({type(error).__name__})"
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            problem = f"its reply was unusable ({type(error).__name__}: {error})"
    raise ModelFailure(problem)
