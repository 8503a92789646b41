import string
from typing import get_args

import pytest

from dewline.assets.why import Key, Why, explain
from dewline.locales import catalogue, render

VALUES = {"since": 0, "until": 3_600_000, "age": 180_000, "count": 3, "error": "{x}", "missing": "a | (b & c)"}


@pytest.mark.parametrize("language", ["en", "pt"])
@pytest.mark.parametrize("key", get_args(Key))
def test_every_answer_is_worded_with_all_its_values(key, language):
    shown = {"since": "21:00", "until": "22:00", "age": "3 min", "count": "3", "error": "{x}", "updated": "hourly"}
    shown["missing"] = {"en": "a or (b and c)", "pt": "a ou (b e c)"}[language]
    text = render(explain(Why(key, VALUES | {"updated": "hourly"}), "America/Sao_Paulo", 0), language)
    assert text
    for _, name, _, _ in string.Formatter().parse(catalogue("en")[f"why.{key}"]):
        assert name is None or shown[name] in text
