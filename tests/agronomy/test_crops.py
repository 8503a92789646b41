import re
import subprocess
import sys
from pathlib import Path

import pytest

from dewline.agronomy.crops import Crop, Crops
from dewline.errors import BadInput, NotFound
from dewline.locales import catalogue, render
from tests.support.nights import last, night

DOCS = Path(__file__).parents[2] / "docs/reference/crops.md"


@pytest.fixture
def own(tmp_path):
    def write(name, text):
        (tmp_path / "crops").mkdir(exist_ok=True)
        (tmp_path / "crops" / f"{name}.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Crops(tmp_path)

    return write


def test_six_crops_ship_with_their_models():
    assert {name: list(Crops().get(name).models) for name in Crops().names()} == {
        "apple": ["codling_moth", "chill_hours", "apple_scab", "stage"],
        "grape": ["gubler_thomas", "broome", "downy_mildew", "black_rot"],
        "potato": ["hutton", "wallin", "irish_rules", "simcast", "stage"],
        "soybean": ["soybean_rust", "whitefly", "stink_bug", "stage"],
        "strawberry": ["strawberry_botrytis", "strawberry_anthracnose"],
        "tomato": ["tomcast", "wallin", "stage"],
    }


@pytest.mark.parametrize("name", Crops().names())
@pytest.mark.parametrize("language", ["pt", "es"])
def test_what_a_shipped_crop_tells_a_grower_is_in_every_language(name, language):
    crop = Crops().get(name)
    said = [text for model in crop.models.values() for text in (model.name, model.limits, *model.advice.values())]
    english = [text["en"] for text in (crop.name, *crop.stages.values(), *said)]
    assert [text for text in english if f"crops.{text}" not in catalogue(language)] == []


def test_potato_and_tomato_have_the_same_wallin():
    assert Crops().get("potato").models["wallin"].model_dump() == Crops().get("tomato").models["wallin"].model_dump()


def test_a_file_named_after_a_shipped_crop_changes_only_what_it_says(own):
    crop = own("soybean", "\ufeffmodels.whitefly = false\n[models.soybean_rust]\nhigh = 8").get("soybean")
    assert list(crop.models) == ["soybean_rust", "stink_bug", "stage"]
    assert last(crop.models["soybean_rust"], [night(8)] * 7).level == "moderate"
    assert (crop.is_edited("soybean_rust"), crop.is_edited("stink_bug")) == (True, False)
    assert Crops().get("soybean").models["soybean_rust"].high == 6


@pytest.mark.parametrize(
    ("text", "english", "portuguese"),
    [
        ("", "Soybean", "Soja"),
        ("name.pt = 'Feijão-soja'", "Soybean", "Feijão-soja"),
        ("name.fr = 'Soya'", "Soybean", "Soja"),
        ("name.en = 'Soya'", "Soya", "Soja"),
        ("name = 'Soya'", "Soya", "Soya"),
    ],
)
def test_a_text_is_changed_language_by_language_or_whole(own, text, english, portuguese):
    name = own("soybean", text).get("soybean").name
    assert (render(name), render(name, "pt")) == (english, portuguese)


def test_a_models_advice_can_be_translated_or_removed(own):
    shipped = Crops().get("soybean").models["soybean_rust"].advice
    changed = own("soybean", "[models.soybean_rust]\nadvice.high.pt = 'Vistorie.'\nadvice.moderate = false")
    advice = changed.get("soybean").models["soybean_rust"].advice
    assert list(advice) == ["high"]
    assert render(advice["high"], "pt") == "Vistorie."
    for language in ("en", "es"):
        assert render(advice["high"], language) == render(shipped["high"], language)


def test_every_example_in_the_docs_is_a_working_crop_file(own):
    examples = re.findall(r"```toml\n# crops/(\w+)\.toml\n(.*?)```", DOCS.read_text(), re.DOTALL)
    assert len(examples) >= 2
    for name, text in examples:
        for model in own(name, text).get(name).models.values():
            assert last(model, [night(12)] * 8, biofixes=[0]).level != "unknown"


def test_the_docs_name_every_key():
    schema = Crop.model_json_schema()
    keys = {key for table in (schema, *schema["$defs"].values()) for key in table.get("properties", ())}
    assert {key for key in keys if not re.search(rf"`[\[\w.]*\b{key}\b[^`]*`", DOCS.read_text())} == set()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[models.soybean_rust]\nhihg = 8", "there is no key models.soybean_rust.hihg. Did you mean 'high'?"),
        ("[models.soybean_rust]\nhigh = 'eight'", "models.soybean_rust.high: it should be a valid number"),
        ("[models.soybean_rust]\nhigh = true", "models.soybean_rust.high: it should be a valid number"),
        ("[models.soybean_rust]\nhigh = nan", "models.soybean_rust.high: it should be a finite number"),
        ("[models.soybean_rust]\nhigh = 2", "models.soybean_rust: moderate (3) must be below high (2)"),
        ("[models.soybean_rust]\nwindow = 0", "models.soybean_rust.window: it should be greater than or equal to 1"),
        ("[models.soybean_rust]\nrows = [{from = 8, to = 9}]", "rows[1]: give either at_least or above"),
        ("[models.soybean_rust]\nrows = [{from = 8, to = 9, above = [9, 3]}]", "rows[1]: the hours in above must rise"),
        ("[models.soybean_rust]\nrows = [{from=8, to=9, above=[1]}, {from=9, to=20, above=[1]}]", "without overlap"),
        ("[models.soybean_rust]\nadvice.high.French = 'Oui'", "advice.high.French: a language is a code"),
        ("[models.soybean_rus]\nhigh = 8", "models.soybean_rus.type is missing. Did you mean 'soybean_rust'?"),
        ("[models.Mite]\ntype = 'table'", "models.Mite: a name is made of a-z"),
        ("[models.mite]\ntype = 'guess'", "models.mite.type must be one of"),
        ("[models.mite]\ntype = 'degree_days'", "models.mite.name is missing"),
        ("[models.whitefly]\ncutoff = 5", "models.whitefly: base (8.3) must be below cutoff (5)"),
        ("[models.stink_bug]\nfrom_stage = 'R9'", "models.stink_bug.from_stage: 'R9' is not in [stages]"),
        ("[conditions.whitefly]\nsoil = [41, 7]", "conditions.whitefly.soil: write the lower end first"),
        ("models = 3", "models: it should be a valid dictionary"),
        ("counts = 3", "counts: it should be a valid dictionary"),
        ("[models.soybean_rust\n", "is not valid TOML"),
        ("name = 'Feijão'".encode("latin-1"), "save it as UTF-8"),
        pytest.param("#" * 300_000, "larger than 256 KiB", id="huge"),
    ],
)
def test_a_wrong_file_gets_a_message_that_names_the_file_and_the_key(own, text, message):
    known = own("soybean", text)
    with pytest.raises(BadInput, match=re.escape(message)) as refusal:
        known.get("soybean")
    assert "soybean.toml" in str(refusal.value)
    assert known.problems() == [refusal.value.message]
    assert render(refusal.value.message, "pt") != str(refusal.value) or "it should" in message
    assert known.find("soybean") is None
    assert known.get("potato").models


def test_a_file_whose_name_cannot_be_a_crops_is_pointed_out(own):
    known = own("Soybean", "[models.soybean_rust]\nhigh = 8")
    assert "Soybean.toml is not used" in render(known.problems()[-1])


@pytest.mark.parametrize("name", ["soybeans", "../soybean", ""])
def test_an_unknown_crop_is_refused_with_the_choices(tmp_path, name):
    with pytest.raises(NotFound, match="The crops are apple, grape"):
        Crops(tmp_path).get(name)


def test_reading_crops_and_fields_does_not_load_pandas():
    check = "import sys, dewline.fields.advice; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
