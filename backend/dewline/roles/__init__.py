"""The long-running parts of a process. Nothing is imported here, since a bridge alone must stay small."""
