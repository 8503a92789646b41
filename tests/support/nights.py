"""Made-up weather, a day at a time, and the verdicts that a model gives it."""

from datetime import date, timedelta

from dewline.agronomy import days, gaps, verdicts
from dewline.agronomy.crops import Crops
from dewline.locales import render
from dewline.times import HOUR

FIRST = date(2025, 3, 1)
MISSING = (None, None)
LOST = [MISSING] * 24

MODELS = {name: model for crop in Crops().names() for name, model in Crops().get(crop).models.items()}


def on(number):
    """The date of the day with this index."""
    return FIRST + timedelta(days=number)


def wet(hours, temperature=21, humidity=99):
    return [(temperature, humidity)] * hours


def dry(hours, temperature=21):
    return [(temperature, 50)] * hours


def night(hours, temperature=21, humidity=99):
    """A day with so many wet hours in its middle."""
    before = (24 - hours) // 2
    return dry(before, temperature) + wet(hours, temperature, humidity) + dry(24 - hours - before, temperature)


def swing(low, high):
    """A day with these extremes."""
    return dry(12, low) + dry(12, high)


def gauged(hours, rain=None):
    """The hours at a station with a rain gauge. `rain` is millimetres by the index of the hour."""
    return [hour if hour == MISSING else (*hour, (rain or {}).get(index, 0)) for index, hour in enumerate(hours)]


def weather(hours, start, zone="UTC", wet_rh=90):
    rows = [
        gaps.Measured(start + index * HOUR, *[temperature] * 4, humidity, *rain)
        for index, (temperature, humidity, *rain) in enumerate(hours)
    ]
    return gaps.weather(rows, zone, wet_rh)


def judge(model, each_day, sprays=(), biofixes=(), zone="UTC", first=FIRST, **field):
    """Each of `each_day` is a list of (temperature, humidity) by the hour. Sprays and biofixes are day indexes."""
    model = MODELS[model] if isinstance(model, str) else model
    hours = [hour for day in each_day for hour in day]
    # A row with nothing in it at the very end is an hour that has just begun, so one more marks the end.
    record = weather([*hours, MISSING], days.start_of(first, zone, model.wetness), zone)
    season = verdicts.Season([on(each) for each in sprays], [on(each) for each in biofixes], **field)
    found = list(verdicts.run(model, record.days(first, None, model.wetness), season))
    for verdict in found:
        for words in (verdict.reason, *verdicts.notes(model, verdict)):
            assert "nan" not in render(words, "en", "f").split()
            assert render(words, "pt")
    return found


def last(*args, **kwargs):
    return judge(*args, **kwargs)[-1]


def levels(*args, **kwargs):
    return [verdict.level for verdict in judge(*args, **kwargs)]
