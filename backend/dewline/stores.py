"""The assets that name the hub's stores. Their URIs are names, never addresses."""

from datetime import timedelta

from dewline.assets import Asset

readings = Asset("sqlite://dewline/readings", fresh_for=timedelta(minutes=15))
latest = Asset("redis://dewline/latest", fresh_for=timedelta(minutes=15))
records = Asset("sqlite://dewline/records")
conditions = Asset("sqlite://dewline/conditions")
hourly = Asset("sqlite://dewline/hourly", fresh_for=timedelta(hours=2))
disease = Asset("sqlite://dewline/disease", fresh_for=timedelta(days=1))
pests = Asset("sqlite://dewline/pests", fresh_for=timedelta(days=1))
advice = Asset("sqlite://dewline/advice", fresh_for=timedelta(days=1))
water = Asset("sqlite://dewline/water")
forecast = Asset("sqlite://dewline/forecast")
ahead = Asset("sqlite://dewline/ahead")
outlook = Asset("sqlite://dewline/outlook")
alerts = Asset("sqlite://dewline/alerts")

# The hub emits these itself, as data comes in. Jobs update the rest.
INPUTS = (readings, latest, records)
