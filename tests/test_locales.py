import re
import string
from pathlib import Path

import pytest

from dewline import locales
from dewline.locales import message, render

# English has these in the crop files and in the jobs' docstrings.
ONLY_TRANSLATED = ("crops.", "dashboard.jobs.")
SOURCE = Path(locales.__file__).parents[1]


@pytest.mark.parametrize(
    ("template", "value", "english", "portuguese"),
    [
        ("{x}", 1234.56, "1234.56", "1234,56"),
        ("{x:count}", 1234567, "1,234,567", "1.234.567"),
        ("{x:or}", ["a", "b", "c"], "a, b or c", "a, b ou c"),
        ("{x:temp}", 21.04, "21 °C", "21 °C"),
        ("{x:temp}", -0.01, "0 °C", "0 °C"),
        ("{x:date}", "2025-02-03", "3 Feb 2025", "3 de fev. de 2025"),
        ("{x:time}", "2025-02-03T21:05:00-03:00", "3 Feb 2025 21:05", "3 de fev. de 2025 21:05"),
        ("{x:span}", 3 * 86400, "3 days", "3 dias"),
        ("{x:span}", 150, "2 minutes", "2 minutos"),
        ("{x:plural:one=night|other=nights}", 1, "night", "night"),
        ("{x:plural:one=night|other=nights}", 0, "nights", "night"),
        ("{x}", [{"en": "rust", "pt": "ferrugem"}, {"en": "blight"}], "rust, blight", "ferrugem, blight"),
        ("{x}", "{y} <b>", "{y} <b>", "{y} <b>"),
    ],
)
def test_values_are_worded_for_the_reader(monkeypatch, template, value, english, portuguese):
    monkeypatch.setitem(locales.catalogue("en"), "key", template)
    assert render(message("key", x=value)) == english
    assert render({"key": "key", "values": {"x": value}}, "pt") == portuguese


def test_temperatures_follow_the_readers_units():
    assert "71.6 °F" in render(message("finding.temperature_stuck", value=22), units="f")


def placeholders(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


@pytest.mark.parametrize("language", sorted(set(locales.languages()) - {"en"}))
def test_a_translation_has_every_worded_message_and_takes_the_same_values(language):
    english = {key: text for key, text in locales.catalogue("en").items() if not key.startswith("renamed.")}
    own = {key: text for key, text in locales.catalogue(language).items() if not key.startswith(ONLY_TRANSLATED)}
    worded = {key for key, text in english.items() if re.search(r"[a-zA-Z]{2}", re.sub(r"{.*?}", "", text))}
    assert worded <= own.keys() <= english.keys()
    assert {key for key, text in own.items() if placeholders(text) != placeholders(english[key])} == set()


@pytest.mark.parametrize("language", sorted(set(locales.languages()) - {"en"}))
def test_a_translation_of_a_crop_files_text_is_of_a_text_that_ships(language):
    shipped = "".join(path.read_text(encoding="utf-8") for path in SOURCE.glob("agronomy/crops/*.toml"))
    texts = [key.removeprefix("crops.") for key in locales.catalogue(language) if key.startswith("crops.")]
    assert texts
    assert [text for text in texts if f'"{text}"' not in shipped] == []


def test_a_crop_files_own_translation_outranks_the_catalogues():
    assert render({"en": "Tomato"}, "pt") == "Tomate"
    assert render({"en": "Tomato", "pt": "Tomateiro"}, "pt") == "Tomateiro"


def test_a_message_that_a_language_lacks_is_in_english(monkeypatch):
    monkeypatch.delitem(locales.catalogue("pt"), "risk.level.low")
    assert render(message("risk.level.low"), "pt") == "low"


def test_a_message_stored_by_another_release_is_still_worded():
    assert render(message("health.dropped", count=12)) == render(message("finding.dropped", count=12))
    assert render(message("risk.named", name="Rust")) == "Rust: …"
    assert render(message("since.removed", level=message("risk.level.low"))) == "since.removed: low"


def test_every_key_that_the_code_names_is_in_the_catalogue():
    sections = "|".join({key.partition(".")[0] for key in locales.catalogue("en")})
    code = "".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    named = set(re.findall(rf'(?:message|BadInput|Failure|NotFound)\(\s*"((?:{sections})\.[\w.]+)"', code))
    assert len(named) > 200
    assert named - locales.catalogue("en").keys() == set()


def test_no_error_is_raised_in_english_alone():
    code = "".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    assert re.findall(r'raise (?:BadInput|Failure|NotFound|Skip)\(\s*f?"[^"]* [^"]*"', code) == []


@pytest.mark.parametrize("language", locales.languages())
def test_the_dashboard_sends_nobody_to_a_terminal_for_what_its_pages_can_do(language):
    texts = locales.catalogue(language)
    keys = [key for key in texts if key.startswith(("finding.", "water.", "error.move.")) and key != "error.move.usage"]
    on_pages = r"`dewline (field|record|calibrate|exclude|jobs|alerts|station set \S+ --(latitude|tz))"
    assert [key for key in keys if re.search(on_pages, texts.get(f"page.{key}", texts[key]))] == []


def test_the_dashboard_names_no_flag_or_command_of_an_import():
    """Except in messages about what only the command takes: a pipe, a speed, or an option that was typed wrongly."""
    english = locales.catalogue("en")
    of_imports = [key for key in english if key.startswith(("rejected.", "replay.", "need.", "weather.", "doubt."))]
    typed = ("replay.columns.", "replay.speed", "replay.file.pipe")
    shown = {key: english.get(f"page.{key}", english[key]) for key in of_imports if not key.startswith(typed)}
    assert {key for key, text in shown.items() if re.search("--|`|{flags|{ways", text)} == set()
    assert {key.removeprefix("page.") for key in english if key.startswith("page.")} <= english.keys()
    assert render(message("replay.no_import", id=3), on_page=True) == "There is no import 3."
