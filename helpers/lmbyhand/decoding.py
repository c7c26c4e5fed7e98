"""Turn a file that a person saved into text."""


def decoded(content: bytes) -> str:
    """As its byte-order mark says; or else UTF-8; or else Windows-1252, which is what Excel writes."""
    from bs4 import UnicodeDammit  # slow to import, and most chapters read no file

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
