"""Repairing and scoring a notebook, the same way for `lmbyhand check` and for `lmgrade`."""
