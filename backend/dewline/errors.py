"""Errors that are meant for the user. Commands and routes word them in the user's language, without a traceback."""

import difflib
from collections.abc import Iterable
from typing import Any

from dewline.locales import Message, message, render


class Failure(Exception):
    """Something could not be done, though the request was sound. Exit status 1.

    It takes a key of the catalogue with its values, or a whole message. `str` gives it in English.
    """

    def __init__(self, key: str | Message, /, **values: Any) -> None:
        super().__init__(key)
        self.message = message(key, **values) if isinstance(key, str) else key

    def __str__(self) -> str:
        return render(self.message)


class BadInput(Failure, ValueError):
    """Bad or ambiguous input. The text names the cause and what to do. Exit status 2."""


class NotFound(BadInput):
    """The input names something that does not exist."""


def did_you_mean(word: str, choices: Iterable[str]) -> Message | str:
    """A sentence to append that offers the nearest choice, or nothing when none is near."""
    matches = difflib.get_close_matches(word, list(choices), n=1)
    return message("error.did_you_mean", match=matches[0]) if matches else ""
