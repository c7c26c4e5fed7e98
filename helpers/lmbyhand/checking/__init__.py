"""Declaring exercises, judging answers and showing the verdict. Nothing here knows any statistics."""
