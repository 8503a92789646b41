import re

from playwright.sync_api import expect

from dewline import backfill, stores
from tests.dashboard.sites import wet

JOBS = """
from dewline.assets import Asset, job

hourly = Asset("sqlite://dewline/hourly")
both = hourly & Asset("sqlite://dewline/forecast")
many = [job(name=f"report_{n}", schedule=both, outlets=[Asset(f"x://farm/sheet_{n}")])(print) for n in range(8)]

@job(schedule=Asset("sqlite://dewline/huorly"))
def mistyped(run): pass

@job(schedule=hourly)
def frost(run):
    print("<b>looking</b>")
    for event in run.triggering_asset_events[hourly]:
        event.extra["changes"]
"""


def test_a_users_job_is_debugged_and_backfilled_on_a_phone_and_ten_fit_the_graph(new_site, visit, tmp_path):
    (tmp_path / "mine.py").write_text(JOBS)
    site = new_site(jobs=[str(tmp_path / "mine.py")])
    site.plant("soybean", wet)
    engine = site.hub.engine
    engine.emit(stores.hourly, {"note": "by hand"})
    engine.run_now(["frost"])
    visitor = visit(site)
    page = visitor.open("/pipeline/")
    graph = page.get_by_role("region", name="Assets and jobs")
    expect(graph).to_contain_text("Did you mean 'sqlite://dewline/hourly'?")
    for width, drawings in ((1280, 1), (390, 0)):
        page.set_viewport_size({"width": width, "height": 800})
        expect(graph.get_by_role("button", name="Job report_")).to_have_count(8)
        expect(graph.locator("marker")).to_have_count(drawings)
        edges = graph.get_by_role("button").evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
        assert max(edges) <= width
    assert visitor.audit() == []

    graph.get_by_role("button", name="Job frost").click()
    job = page.get_by_role("dialog", name="Job: frost")
    job.get_by_role("button", name="Log").click()
    expect(job).to_contain_text(re.compile(r"<b>looking</b>.*mine.py.*KeyError", re.DOTALL))
    assert visitor.audit() == []
    bad = job.get_by_role("listitem").filter(has_text="by hand")
    bad.get_by_role("button", name="Discard").click()
    page.get_by_role("dialog", name="Discard event").get_by_role("button", name="Discard").click()
    expect(job).to_contain_text("events discarded")
    expect(bad.get_by_role("button", name="Discard")).to_have_count(0)

    job.get_by_role("button", name="Backfill").click()
    form = page.get_by_role("dialog", name="Backfill: frost")
    form.get_by_label("First day").fill("2025-04-10")
    form.get_by_label("Last day").fill("2025-04-12")
    form.get_by_role("button", name="Backfill").click()
    expect(job.get_by_role("progressbar", name="Backfill: 0 of 1 done")).to_be_visible()
    list(backfill.follow(engine, "frost"))
    expect(job.get_by_role("progressbar")).to_have_count(0)

    page = visitor.open("/field/?id=north")
    page.get_by_role("link", name="Where this comes from").click()
    last = page.get_by_role("list", name="Lineage").get_by_role("listitem").last
    expect(last).to_contain_text(re.compile("readings.*station north, 8 Apr 2025 19:00 to 20 Apr 2025 20:00"))
    assert visitor.audit() == []
    last.get_by_role("link").click()
    expect(page).to_have_url(re.compile(r"/history/\?station=north&from=2025-04-08T19%3A00&to=2025-04-20T20%3A00"))
