"""The keys in a weather console's upload: Ecowitt's form, and Weather Underground's and Ambient's queries.

A key that is not here is never read. That leaves out all that is indoors (`tempinf`, `humidityin`, `indoortempf`),
gusts, and rain over the last hour (`rainin`, `hourlyrainin`), which would be counted again in every upload.
"""

from typing import Literal, NamedTuple

from dewline.formats.weather.units import CHANNEL_OF

TIME = "dateutc"  # as in "2025-06-20 15:16:26", not always with leading zeros, or "now"
# Keys that hold no measurement, but show that a form is a console's.
HALLMARKS = frozenset({TIME, "passkey", "stationtype", "softwaretype"})
# Keys that tell one console from another.
IDENTITIES = ("passkey", "mac", "id")

Kind = Literal["outdoor", "extra", "tipping", "piezo"]


class Key(NamedTuple):
    role: str  # one of channels.VALUES
    unit: str  # as `values.convert` names it
    kind: Kind = "outdoor"
    number: int | None = None  # an extra sensor's channel, as the console's app shows it

    @property
    def channel(self) -> str:
        return CHANNEL_OF.get(self.role, self.role)

    @property
    def sensor(self) -> tuple[Kind, int | None]:
        """The keys of one sensor share this, such as a WH31's temperature and humidity, or a gauge's totals."""
        return self.kind, self.number


def _extra(role: str, unit: str, count: int, *patterns: str) -> dict[str, Key]:
    return {each.format(n): Key(role, unit, "extra", n) for n in range(1, count + 1) for each in patterns}


def _totals(kind: Kind, unit: str, *names: str) -> dict[str, Key]:
    return dict.fromkeys(names, Key("rain_counter", unit, kind))


# In lower case, and for each channel the best first. The total that resets least often loses least across an outage.
KEYS: dict[str, Key] = {
    "tempf": Key("temperature", "f"),
    "tempc": Key("temperature", "c"),
    "outtemp": Key("temperature", "c"),  # the metric dialect of Fine Offset's HP1001
    **_extra("temperature", "f", 10, "temp{}f"),
    "humidity": Key("humidity", "percent"),
    "outhumi": Key("humidity", "percent"),
    **_extra("humidity", "percent", 10, "humidity{}"),
    "soilmoisture": Key("soil", "percent", "extra", 1),
    **_extra("soil", "percent", 16, "soilmoisture{}", "soilhum{}", "soil_ec_hum{}"),
    "leafwetness": Key("leaf_wetness", "%", "extra", 1),
    **_extra("leaf_wetness", "%", 8, "leafwetness_ch{}", "leafwetness{}"),
    **_totals("tipping", "in", "totalrainin", "yearlyrainin", "monthlyrainin", "weeklyrainin", "dailyrainin"),
    **_totals("tipping", "mm", "yearlyrain", "monthlyrain", "weeklyrain", "dailyrain"),
    **_totals("piezo", "in", "yrain_piezo", "mrain_piezo", "wrain_piezo", "drain_piezo"),
    **_totals("tipping", "in", "eventrainin"),
    **_totals("piezo", "in", "erain_piezo"),
    "rainratein": Key("rain_rate", "in", "tipping"),
    "rrain_piezo": Key("rain_rate", "in", "piezo"),
    "windspeedmph": Key("wind", "mph"),
    "windspdmph_avg2m": Key("wind", "mph"),
    "windspdmph_avg10m": Key("wind", "mph"),
    "solarradiation": Key("solar", "W/m²"),
}
