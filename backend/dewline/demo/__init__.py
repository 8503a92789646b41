"""A simulated station and season, for trying Dewline with no hardware."""
