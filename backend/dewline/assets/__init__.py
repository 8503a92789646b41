"""Jobs that run when data changes, by Airflow's rules, on SQLite alone."""

from dewline.assets.engine import Engine
from dewline.assets.events import Asset, Event
from dewline.assets.jobs import Job, Run, Skip, job

__all__ = ["Asset", "Engine", "Event", "Job", "Run", "Skip", "job"]
