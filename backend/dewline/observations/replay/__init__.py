"""Importing a recorded file: open it, plan how to read it, store it, and take it back."""
