"""The manual must name all that is public, and nothing that is gone."""

import importlib
import re
from pathlib import Path

import pytest
import typer

from dewline import cli, exports, settings
from dewline.locales import catalogue, languages

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))]}
MANUAL = "\n".join(PAGES.values())


def page(name):
    (text,) = (text for path, text in PAGES.items() if path.name == name)
    return text


def commands():
    for panel in cli.COMMANDS.values():
        for name, (module, _) in panel.items():
            command = typer.main.get_command(cli.load(name, module))
            for sub, leaf in getattr(command, "commands", {"": command}).items():
                yield name, sub, {option for parameter in leaf.params for option in parameter.opts if option[0] == "-"}


def test_every_command_is_in_the_reference():
    for name, sub, _ in commands():
        rows = [row for row in page("commands.md").splitlines() if row.startswith("|") and f"`dewline {name}" in row]
        assert any(not sub or re.search(rf"[` ]{sub}\b", row.split(" | ")[0]) for row in rows), f"{name} {sub}"


def test_every_option_is_on_a_page_about_its_command():
    missing = [
        f"{name} {sub} {option}"
        for name, sub, options in commands()
        for option in sorted(options)
        if not any(f"dewline {name}" in text and re.search(rf"{option}\b(?!-)", text) for text in PAGES.values())
    ]
    assert missing == []


def test_every_command_that_the_manual_or_a_sentence_gives_exists():
    known = {}
    for name, _, options in commands():
        known.setdefault(name, {"--help"}).update(options)
    sentences = "\n".join(text for language in languages() for text in catalogue(language).values())
    for name, rest in re.findall(r"(?:^|`)dewline ([a-z]+)([^`|#\n]*)", MANUAL + sentences, re.MULTILINE):
        assert name in known, f"dewline {name}{rest}"
        assert set(re.findall(r" (--[a-z-]+)", rest)) <= known[name], f"dewline {name}{rest}"


def test_the_settings_page_lists_exactly_the_settings():
    first_cells = re.findall(r"^\| (`.*?`) \|", page("settings.md"), re.MULTILINE)
    assert sorted(re.findall(r"`(.*?)`", " ".join(first_cells))) == sorted(settings.keys())


def test_the_example_settings_file_loads(tmp_path):
    (tmp_path / "dewline.toml").write_text(re.search(r"```toml\n(.*?)```", page("settings.md"), re.DOTALL)[1])
    assert settings.load(tmp_path, {}).language == "pt"


@pytest.mark.parametrize("package", ["dewline", "dewline.assets", "dewline.agronomy"])
def test_every_public_name_is_documented(package):
    code = " ".join(re.findall(r"```.*?```|`.*?`", MANUAL, re.DOTALL))
    assert [name for name in importlib.import_module(package).__all__ if not re.search(rf"\b{name}\b", code)] == []


def test_every_export_column_job_and_finding_is_documented(farm):
    for table, columns in exports.HEADERS.items():
        (row,) = re.findall(rf"^\| `{table}` \| .*", page("commands.md"), re.MULTILINE)
        assert [column for column in columns if f"`{column}`" not in row] == []
    assert [job for job in farm.hub.engine.jobs if f"`{job}`" not in page("architecture.md")] == []
    findings = [key.removeprefix("finding.") for key in catalogue("en") if key.startswith("finding.")]
    assert [kind for kind in findings if f"`{kind}`" not in page("sensors.md")] == []


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    for path, text in PAGES.items():
        assert path.name == "README.md" or f"({path.relative_to(ROOT)})" in PAGES[ROOT / "README.md"]
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            there = (path.parent / target).resolve() if target else path
            assert there.exists(), f"{path.name} links to {target}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(there, ""), re.MULTILINE)
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            assert not anchor or anchor in anchors, f"{path.name} links to {target}#{anchor}"
