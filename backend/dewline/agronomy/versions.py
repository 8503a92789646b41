"""Raise a number here when a change to the code alters what is derived. A hub then derives its history again.

tests/fields/test_versions.py fails when the results change and the number does not.
"""

HOURS = 2  # readings to hours and findings: calibration, checks and summaries
RISK = 2  # hours to risk, advice and what lies ahead: gap filling, models, and the state and verdicts that they store
