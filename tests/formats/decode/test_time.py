from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from dewline.errors import BadInput
from dewline.locales import render
from tests.support.logs import asked, decoded, moments


def table(*cells, header="time"):
    return f"{header};temp;rh\n" + "".join(f"{cell};18;88\n" for cell in cells)


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14 15:05",
        "2025/3/14 15:5:0",
        "2025.03.14 15.05.00",
        "2025-03-14_15-05-00",
        "20250314150500",
        "20250314T150500Z",
        "14/03/25 15:05",
        "14.3.2025, 15:05:00",
        "14-Mar-2025 15:05",
        "14 de março de 2025 às 15h05",
        "3/14/2025 3:05 PM",
        "3/14/25 3:05p",
        "March 14, 2025 at 03:05PM",
        "Fri Mar 14 15:05:00 2025",
        "Fri Mar 14 15:05:00 UTC 2025",
        "Fri, 14 Mar 2025 15:05:00 GMT",
        "15:05 14/03/2025",
        "2025-03-14T12:05:00.000-03:00",
        "2025-03-14 12:05:00 -03",
        "2025-03-14 20:35:00 +0530",
        "2025-03-14 16:05:00 CET",
        "1741964700",
        "1741964700000",
    ],
)
def test_a_time_is_read_however_it_is_written(cell):
    assert moments(table(cell, cell)) == ["2025-03-14 15:05:00"] * 2


def test_midnight_and_noon_are_read_on_either_clock():
    cells = ("3/14/25 12:00 AM", "3/14/25 12:00 PM", "3/14/25 24:00", "3/16/25")
    assert [moment[8:13] for moment in moments(table(*cells))] == ["14 00", "14 12", "15 00", "16 00"]


def test_hours_and_minutes_keep_their_meaning_when_a_spreadsheet_drops_their_zeros():
    log = table("2025-03-14;0", "2025-03-14;10", "2025-03-14;100", header="date;time")
    assert [moment[11:16] for moment in moments(log)] == ["00:00", "00:10", "01:00"]


def test_one_date_anywhere_settles_the_order_of_all():
    assert moments(table(*["03/04/2025 10:00"] * 30_000, "03/13/2025 10:00"))[0] == "2025-03-04 10:00:00"


def test_a_header_may_settle_the_order():
    assert moments(table("03/04/2025 10:00", header="Time (MM/DD/YYYY)")) == ["2025-03-04 10:00:00"]


def test_an_order_that_the_dates_contradict_is_refused():
    with pytest.raises(BadInput, match="14/03/2025 cannot be read with --date-order mdy"):
        moments(table("14/03/2025 10:00"), date_order="mdy")


def test_a_short_year_that_may_come_first_is_asked_about():
    log = table("25/03/14 10:00", "25/03/15 10:00")
    assert asked(log) == ["date_order"]
    assert moments(log, date_order="ymd") == ["2025-03-14 10:00:00", "2025-03-15 10:00:00"]


def test_a_date_with_no_year_takes_the_year_of_the_start():
    log = table("31/12 23:00", "01/01 00:00")
    assert asked(log) == ["start"]
    assert moments(log, start="2024-12-31") == ["2024-12-31 23:00:00", "2025-01-01 00:00:00"]


def test_an_abbreviation_of_several_zones_is_read_only_in_its_own():
    log = table("2025-03-14 20:35:00 IST")
    assert moments(log, tz="Asia/Kolkata") == ["2025-03-14 15:05:00"]
    assert "--tz" in render(decoded(log).rejected[0][1])


@pytest.mark.parametrize(
    ("zone", "around"),
    [
        ("America/New_York", datetime(2024, 11, 3, 6, tzinfo=UTC)),
        ("America/New_York", datetime(2024, 3, 10, 7, tzinfo=UTC)),
        ("America/Sao_Paulo", datetime(2018, 2, 18, 2, tzinfo=UTC)),  # back from midnight
        ("America/Sao_Paulo", datetime(2018, 11, 4, 3, tzinfo=UTC)),  # a day with no midnight
    ],
)
@pytest.mark.parametrize("minutes", [15, 60])
@pytest.mark.parametrize("form", ["table", "newest first", "minicom", "arduino ide", "ts", "several lines"])
def test_a_change_of_the_clocks_neither_loses_nor_doubles_an_hour(zone, around, minutes, form):
    instants = [around + timedelta(minutes=offset) for offset in range(-180, 181, minutes)]
    instants = instants[::-1] if form == "newest first" else instants
    local = [instant.astimezone(ZoneInfo(zone)) for instant in instants]
    line = {
        "minicom": "[%Y-%m-%d %H:%M:%S] T=18 H=88",
        "arduino ide": "%H:%M:%S.000 -> T=18 H=88",
        "ts": "%b %d %H:%M:%S T=18 H=88",
        "several lines": "[%Y-%m-%d %H:%M:%S] Reading\n[%Y-%m-%d %H:%M:%S] T=18\n[%Y-%m-%d %H:%M:%S] H=88",
    }.get(form)
    log = "\n".join(f"{at:{line}}" for at in local) if line else table(*(f"{at:%Y-%m-%d %H:%M}" for at in local))
    assert moments(log, tz=zone, start=f"{local[0]:%Y-%m-%d}") == [f"{at:%Y-%m-%d %H:%M:%S}" for at in instants]


def test_a_clock_set_back_a_little_does_not_begin_another_day_but_a_night_off_does():
    log = "\n".join(f"{time}.000 -> T=18 H=88" for time in ("18:00:10", "18:00:05", "08:00:00"))
    assert moments(log, start="2025-03-14") == ["2025-03-14 18:00:10", "2025-03-14 18:00:05", "2025-03-15 08:00:00"]


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("2165-01-01 10:00", "2165-01-01 is in the future"),
        ("2026-02-01 10:00", "2026-02-01 is in the future"),
        ("1970-01-01 00:00:10", "too long ago"),
        ("2165/165/165 165:165:85", "is not a time"),
        ("2025-02-30 10:00", "no day 30 of month 2"),
        ("2025-03-09 02:30", "skipped that time"),
        ("10:00", "has no date"),
        ("", "has no time"),
    ],
)
def test_a_time_that_cannot_be_rejects_its_line_alone(cell, reason):
    found = decoded(table("2025-03-08 10:00", cell, "2025-03-10 10:00"), tz="America/New_York")
    assert len(found.readings) == 2
    assert [(n, reason in render(why)) for n, why in found.rejected] == [(3, True)]
