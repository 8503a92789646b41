"""Pure parsers that turn lines, from a file or a port, into readings."""

from dewline.formats.decode.files import decode_block
from dewline.formats.decode.live import decode_live, learn, live_decoding, unread
from dewline.formats.decoding import Decoded, Decoding, Reading

__all__ = ["Decoded", "Decoding", "Reading", "decode_block", "decode_live", "learn", "live_decoding", "unread"]
