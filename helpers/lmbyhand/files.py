"""Write files so that none is seen half written, and none is written over by accident."""

from itertools import chain, count
from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def unused_path(path: Path) -> Path:
    """The path itself if nothing is there, or else the first free one of "name 2", "name 3", ..."""
    numbered = (path.with_stem(f"{path.stem} {number}") for number in count(2))
    return next(candidate for candidate in chain([path], numbered) if not candidate.exists())
