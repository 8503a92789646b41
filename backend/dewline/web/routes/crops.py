"""The crops that a field may have, and what can be recorded about each."""

from contextlib import suppress

from dewline.errors import BadInput
from dewline.fields import records
from dewline.web.routing import Call, Routes
from dewline.web.schemas import Limit, Name, Offset, Page, Reply, about

routes = Routes("Fields")


class Named(Reply):
    id: str
    name: str


class Target(Named):
    unit: str | None = about("Of a count that has a threshold.")


class Targets(Reply):
    """What each kind of record may name."""

    spray: list[Target]
    count: list[Target]
    biofix: list[Target]


class Crop(Named):
    limits: str | None
    stages: list[Named]
    has_uses: bool = about("Whether grain or seed makes a difference.")
    targets: Targets


@routes.get("/api/v1/crops")
def list_crops(call: Call, offset: Offset = 0, limit: Limit = 50) -> Page[Crop]:
    """The crops, but for any whose file is wrong."""
    found = []
    for name in call.hub.crops.names():
        with suppress(BadInput):
            found.append(get_crop(call, name))
    return Page[Crop].of(found, offset, limit, lambda crop: crop)


@routes.get("/api/v1/crops/{id}")
def get_crop(call: Call, id: Name) -> Crop:
    """A crop's stages, and the targets of its records."""
    crop = call.hub.crops.get(id)
    targets = {
        kind: [Target(id=key, name=call.say(name), unit=call.say_any(unit)) for key, name, unit in choices]
        for kind, choices in records.choices(crop).items()
    }
    return Crop(
        id=id,
        name=call.say(crop.name),
        limits=call.say_any(crop.limits),
        stages=[Named(id=key, name=call.say(name)) for key, name in crop.stages.items()],
        has_uses=any(threshold.use for count in crop.counts.values() for threshold in count.thresholds),
        targets=Targets.model_validate(targets),
    )
