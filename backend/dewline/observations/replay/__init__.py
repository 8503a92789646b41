"""Importing a recorded file: read it, plan how to decode it, store it, and take it back."""
