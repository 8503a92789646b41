"""Text from outside, on its way into SQLite, a reply or a terminal."""

# For secrets that are typed on a phone: no capitals, and no look-alikes.
EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"


def encodable(text: str) -> str:
    """JSON, a file's name or an argument may hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
