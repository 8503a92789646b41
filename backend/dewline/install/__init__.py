"""Setting Dewline up as a systemd service."""
