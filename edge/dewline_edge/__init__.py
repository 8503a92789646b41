"""The bridge: from a source, such as a serial port, to the spool, and from the spool to the hub."""


class BridgeError(Exception):
    """The port, the spool or the broker cannot be used. The text is for the user, and never holds a password."""
