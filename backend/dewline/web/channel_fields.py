"""Reply models with a key for each channel, so that a new row in the table of channels reaches the API by itself."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import create_model

from dewline.channels import ANALOG, CHANNELS
from dewline.web.schemas import Reply

Model = TypeVar("Model", bound=Reply)

if TYPE_CHECKING:
    ChannelId = str
else:
    ChannelId = Literal[tuple(CHANNELS)]

WetFrom = Literal["sensor", "rain", "humidity"]


def with_keys(names: Iterable[str], kind: Any = float | None) -> Callable[[type[Model]], type[Model]]:
    """A class decorator that adds a key for each name, such as those of `CHANNELS`. Raw counts are whole numbers."""
    counts = {CHANNELS[channel].raw for channel in ANALOG}
    keys: dict[str, Any] = {name: (int | None if name in counts else kind, ...) for name in names}
    return lambda model: create_model(model.__name__, __base__=model, __doc__=model.__doc__, **keys)
