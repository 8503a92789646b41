"""Alerts: `conditions` assesses what is watched, `state` decides, `operations` stores and `delivery` sends."""
