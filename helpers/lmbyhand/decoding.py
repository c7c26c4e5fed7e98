"""Turn a file that a person saved into text."""

from bs4 import UnicodeDammit


def decoded(content: bytes) -> str:
    """As its byte-order mark says; or else UTF-8; or else Windows-1252, which is what Excel writes."""
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
