"""The table of channels. Decoding, storage, checks, hours, exports, the API and the dashboard all read it.

A channel's name in each language is `channel.<id>` in the catalogues.
"""

from dataclasses import dataclass
from typing import Literal

DEFAULT_WET_RH = 90  # the humidity from which leaves count as wet, until a station has learnt its own
MM_PER_TIP = 0.2794  # of the common 0.011 inch rain gauge, until it is calibrated
MAX_COUNT = 1023  # the highest value of the Arduino's 10-bit converter


@dataclass(frozen=True)
class Analog:
    """A sensor that gives converter counts, which two calibration points turn into percent."""

    zero: int  # the counts at 0 % and at 100 %, until it is calibrated
    full: int
    points: tuple[str, str]  # the names of those two points, as in `calibrate --soil-dry`
    fault_margin: float | None = None  # a value this far outside 0 to 100 % is a failed read


@dataclass(frozen=True)
class Unit:
    """Another unit that a source may give a channel in. The channel's own value is `(value - zero) / per`."""

    symbol: str  # as a label or a cell writes it, such as "km/h"
    per: float = 1
    zero: float = 0


@dataclass(frozen=True)
class Channel:
    id: str
    unit: str
    low: float  # no sensor can have measured less than `low` or more than `high`
    high: float
    summary: Literal["mean", "sum"] = "mean"  # how an hour sums it up
    decimals: int = 0  # worth showing
    frame_key: str | None = None  # its key in the firmware's frame
    max_offset: float | None = None  # for a channel that is calibrated by an offset
    analog: Analog | None = None
    spike: tuple[float, float] | None = None  # the largest believable jump: at once, plus so much a minute
    tolerance: float | None = None  # two live sources that differ by more than this make their hour doubtful
    forms: tuple[str, ...] = ()  # other ways that a source may give it, which observations/more_readings.py converts
    other_units: tuple[Unit, ...] = ()

    @property
    def symbols(self) -> tuple[str, ...]:
        """Every unit that a source may give it in, with its own first."""
        return self.unit, *(other.symbol for other in self.other_units)

    @property
    def raw(self) -> str:
        """The name of an analog channel's value in counts."""
        return f"{self.id}_raw"


CHANNELS = {
    channel.id: channel
    for channel in (
        # The range suits a closed greenhouse, and leaves out the sentinels -999, -127, -99, 85, 99.9 and 255.
        # The spike limits are Dewline's own, wide enough for a storm's front.
        Channel(
            "temperature",
            "°C",
            -60,
            70,
            decimals=1,
            frame_key="t",
            max_offset=10,
            spike=(5, 0.5),
            tolerance=2,
            other_units=(Unit("°F", per=1.8, zero=32), Unit("K", zero=273.15)),
        ),
        Channel("humidity", "%", 0, 100, frame_key="rh", max_offset=30, spike=(20, 2), tolerance=5),
        Channel("soil", "%", 0, 100, frame_key="soil", analog=Analog(MAX_COUNT, 0, ("dry", "wet"), fault_margin=15)),
        Channel("light", "%", 0, 100, frame_key="light", analog=Analog(0, MAX_COUNT, ("dark", "bright"))),
        # Rain is mm since the reading before. Its forms: a running or daily total in mm, the firmware's tips with the
        # boot that they count from, and mm an hour.
        Channel(
            "rain",
            "mm",
            0,
            500,
            "sum",
            decimals=1,
            frame_key="tips",
            forms=("rain_counter", "rain_tips", "boot", "rain_rate"),
        ),
        Channel(
            "leaf_wetness",
            "%",
            0,
            100,
            frame_key="leaf",
            analog=Analog(MAX_COUNT, 0, ("dry", "wet")),
            tolerance=50,
            forms=("leaf_wetness_minutes",),
        ),
        Channel("wind", "m/s", 0, 75, decimals=1),
        Channel("solar", "W/m²", 0, 2000),
    )
}
ANALOG = {channel.id: channel.analog for channel in CHANNELS.values() if channel.analog}

# The values of a reading, in order. These six are the columns of `readings`, and never change.
FIRST_VALUES = ("temperature", "humidity", "soil", "light", "soil_raw", "light_raw")
# The values of every later channel follow them, and are stored in the table `more_readings`.
LATER_VALUES = tuple(
    name
    for channel in CHANNELS.values()
    for name in (channel.id, *([channel.raw] if channel.analog else []), *channel.forms)
    if name not in FIRST_VALUES
)
VALUES = FIRST_VALUES + LATER_VALUES


# Those that a reading has once it is calibrated.
SHOWN_VALUES = FIRST_VALUES + tuple(name for name in LATER_VALUES if name in CHANNELS or name.endswith("_raw"))
