"""The limits that the forms apply are the hub's own."""

import json

from dewline import channels, stations
from dewline.agronomy import calibration
from dewline.fields import checks, record_rules
from dewline_edge import topics
from tests.support.browser import ROOT


def test_the_forms_know_the_hubs_limits():
    assert json.loads((ROOT / "frontend/src/api/hub-limits.json").read_text()) == {
        "name": checks.LONGEST_NAME,
        "note": record_rules.LONGEST_NOTE,
        "count": record_rules.HIGHEST_COUNT,
        "sprayDays": record_rules.MOST_DAYS,
        "depth": record_rules.MOST_MM,
        "daysBeforePlanting": record_rules.EARLIEST_BEFORE_PLANTING.days,
        "seasonDays": checks.LONGEST_SEASON,
        "years": [checks.YEARS[0], checks.YEARS[-1]],
        "maturityGroup": checks.LATEST_MATURITY_GROUP,
        "station": {name: list(ends) for name, ends in stations.LIMITS.items()},
        "topic": topics.MAX_TOPIC_CHARACTERS,
        "counts": max(max(each.zero, each.full) for each in channels.ANALOG.values()),
        "leastSpread": calibration.LEAST_SPREAD,
        "perTip": list(calibration.PER_TIP),
    }
