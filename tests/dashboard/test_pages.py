"""Every page, on a phone and a desktop, in both languages and both themes."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE

# Each page's title, and something that only its data can put there, in English and in Portuguese.
PAGES = {
    "/": [("Today", "The crop is not covered."), ("Hoje", "A cultura está sem proteção.")],
    "/field/?id=north": [("River field", "High from 6"), ("River field", "Alto a partir de 6")],
    "/field/?id=north&day=2025-04-19": [("River field", "Wet from 88 %"), ("River field", "Molhado a partir de 88 %")],
    "/field/report/?id=north": [
        ("Season report: River field", "20 Mar 2025"),
        ("Relatório da safra: River field", "20 mar 2025"),
    ],
    "/history/": [("History", "25 °C"), ("Histórico", "25 °C")],
    "/stations/": [("Stations", "Lines waiting to be sent: 12"), ("Estações", "Linhas à espera de envio: 12")],
    "/station/?id=north": [("north", "$DEW,v=1"), ("north", "-47,93")],
    "/import/": [("Import", "Nothing yet."), ("Importar", "Nada por enquanto.")],
    "/pipeline/": [("Pipeline", "waiting for"), ("Processamento", "aguardando")],
    "/alerts/": [("Alerts", "The crop is not covered."), ("Alertas", "A cultura está sem proteção.")],
    "/settings/": [("Settings", "America/Sao_Paulo"), ("Ajustes", "America/Sao_Paulo")],
}


@pytest.mark.parametrize(
    ("width", "locale", "theme"),
    [(PHONE, "en-GB", "light"), (PHONE, "pt-BR", "dark"), (DESKTOP, "en-GB", "dark"), (DESKTOP, "pt-BR", "light")],
)
def test_each_page_shows_its_data_fits_the_screen_and_is_accessible(season, visit, width, locale, theme):
    visitor = visit(season, width=width, locale=locale, color_scheme=theme)
    problems = {}
    for path, wording in PAGES.items():
        title, text = wording[locale == "pt-BR"]
        page = visitor.open(path)
        expect(page).to_have_title(f"{title} · Dewline")
        expect(page.get_by_text(text).first).to_be_visible()
        problems[path] = visitor.audit()
    expect(page.locator("html")).to_have_attribute("lang", locale)
    assert {path: found for path, found in problems.items() if found} == {}


def test_a_phone_reaches_every_page_from_the_tab_bar(season, visit):
    page = visit(season).open()
    for name in ("Alerts", "History", "Stations", "Import", "Pipeline", "Settings", "Today"):
        if name in ("Import", "Pipeline", "Settings"):
            page.get_by_role("button", name="More", exact=True).tap()
        page.locator("nav, [role=dialog]").get_by_role("link", name=name).tap()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)


def test_language_units_and_theme_are_chosen_and_remembered(season, visit):
    visitor = visit(season)
    page = visitor.open("/settings/")
    for choice in ("°F", "Dark", "Português"):
        page.get_by_role("radio", name=choice).click()
    visitor.open("/")
    # The last reading is 22.8 °C, and the reason is worded by the hub.
    expect(page.get_by_role("region", name="Agora")).to_contain_text("73 °F")
    expect(visitor.open("/field/?id=north").get_by_role("region", name="Cada praga e doença")).to_contain_text("°F")
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 20, 23)")


def test_a_wrong_address_says_so_and_leads_back(season, visit):
    visitor = visit(season)
    expect(visitor.open("/field/?id=nowhere").get_by_role("main")).to_contain_text("nowhere")
    page = visitor.open("/nowhere/")
    page.get_by_role("link", name="Go to Today").tap()
    expect(page.get_by_text("High risk")).to_be_visible()
    visitor.allow_errors("404")


def test_a_day_opens_its_hours_with_the_wet_ones_shaded(season, visit):
    page = visit(season).open("/field/?id=north")
    page.get_by_role("button", name="19 Apr 2025: High").tap()
    day = page.get_by_role("dialog")
    # Twelve wet hours, on the chart of humidity and on that of temperature.
    expect(day.locator(".recharts-reference-area")).to_have_count(24)
    day.get_by_text("Hour by hour").tap()
    wet = day.get_by_role("row").filter(has_text="wet").get_by_role("rowheader")
    expect(wet).to_have_text([f"{hour % 24:02}:00" for hour in range(20, 32)])


def test_the_season_marks_the_gap_and_the_spray_on_its_model_alone(season, visit):
    page = visit(season, width=DESKTOP).open("/field/?id=north")
    # The wet nights on either side of the gap prove a level for as long as they are in the week.
    expect(page.get_by_role("button", name="16 Mar 2025: Unknown")).to_be_visible()
    expect(page.locator("[data-date='2025-03-20']")).to_have_attribute("aria-label", value=_ending(", Spray"))
    expect(page.locator("[data-mark=spray]")).to_have_count(1)
    expect(page.get_by_text("<b>Second</b> pass")).to_be_visible()
    page.get_by_role("radio", name="Whitefly").click()
    expect(page.get_by_text("Albergaria")).to_be_visible()
    expect(page.locator("[data-mark=spray]")).to_have_count(0)


def test_the_outlook_has_its_record_and_the_forecast_its_credit(season, visit):
    page = visit(season).open()
    outlook = page.get_by_role("region", name="Tonight's outlook")
    expect(outlook).to_contain_text(re.compile(r"[6-9]\d\s% chance of a wet night"))
    outlook.get_by_text("How good it has been here").tap()
    expect(outlook.get_by_role("listitem", name="Night was").last).to_have_accessible_name(_ending("Night was wet"))

    forecast = page.get_by_role("region", name="Forecast")
    expect(forecast).to_contain_text("Forecast, not measured")
    expect(forecast.get_by_role("listitem").last).to_contain_text("High")
    expect(forecast.get_by_role("link", name="Open-Meteo.com")).to_have_attribute("href", "https://open-meteo.com/")
    expect(forecast.get_by_role("link", name="CC BY 4.0")).to_be_visible()


def test_the_report_prints_without_the_controls(season, visit):
    page = visit(season, width=DESKTOP).open("/field/report/?id=north")
    page.emulate_media(media="print")
    expect(page.get_by_role("heading", level=2)).to_contain_text(["Asian soybean rust", "Whitefly", "Brown stink bug"])
    expect(page.get_by_role("row", name="Caterpillars: 4 caterpillars over 1.5 cm per metre")).to_be_visible()
    # A station's warning and the forecast's credit are links too, and belong on paper.
    links = page.get_by_role("link").filter(has_not_text="Check the station")
    expect(links).to_have_text(["Weather data by Open-Meteo.com", "CC BY 4.0"])
    expect(page.get_by_role("button")).to_have_count(0)


def test_the_pipeline_graph_runs_downwards_and_no_two_nodes_overlap(season, visit):
    page = visit(season, width=DESKTOP).open("/pipeline/")
    graph = page.get_by_role("region", name="Assets and jobs")
    chain = ["Asset readings", "Job hourly", "Job disease", "Job advice", "Asset advice"]
    tops = [graph.get_by_role("button", name=name).bounding_box()["y"] for name in chain]
    assert tops == sorted(set(tops))
    boxes = [node.bounding_box() for node in graph.get_by_role("button").all()]
    for a, b in itertools.combinations(boxes, 2):
        assert abs(a["x"] - b["x"]) >= a["width"] or abs(a["y"] - b["y"]) >= a["height"]


def _ending(text):
    return re.compile(f"{text}$")
