"""The `[targets.NAME]` table of a crop file."""

from pydantic import Field

from dewline.agronomy.cover import Rule
from dewline.agronomy.models import Name, Section


class TargetRules(Section):
    """How a disease or pest is decided. With no keys, its worst model leads, at every stage."""

    lead: Name | None = None
    from_stage: str | None = None
    before_stage: str | None = None
    cover: Rule = Field(default_factory=Rule)
