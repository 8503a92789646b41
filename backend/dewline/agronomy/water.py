"""The daily balance of water in a crop's root zone, by FAO-56 (Allen et al. 1998, chapters 6 and 8)."""

from typing import NamedTuple


class Soil(NamedTuple):
    """The share of its volume that a soil holds as water: once it has drained, and when roots can take no more."""

    field_capacity: float
    wilting_point: float


# The midpoints of the book's Table 19, by texture.
SOILS = {
    "sand": Soil(0.12, 0.045),
    "loamy-sand": Soil(0.15, 0.065),
    "sandy-loam": Soil(0.23, 0.11),
    "loam": Soil(0.25, 0.12),
    "silt-loam": Soil(0.29, 0.15),
    "silt": Soil(0.32, 0.15),
    "silty-clay-loam": Soil(0.335, 0.205),
    "silty-clay": Soil(0.36, 0.23),
    "clay": Soil(0.36, 0.22),
}
