"""A learner's progress: one small file an exercise, beside the notebooks, so open notebooks can't collide."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from lmbyhand.checking.outcome import Outcome
from lmbyhand.errors import InputError
from lmbyhand.files import write_atomically

FOLDER = Path(".progress")
FORMAT = 1


@dataclass
class Record:
    """`solved` stays true once it is: trying another way, or restarting, takes nothing away."""

    solved: bool = False
    right: int = 0
    wrong: int = 0
    mistakes: list[str] = field(default_factory=list)


def is_grading() -> bool:
    """Is a grader, or `lmbyhand check`, running this notebook? Then it must leave no files behind."""
    return "NBGRADER_EXECUTION" in os.environ


def remember(outcome: Outcome) -> None:
    if outcome.status == "not_attempted" or is_grading():
        return
    path = FOLDER / f"{quote(outcome.id, safe='')}.json"
    record = _read(path)
    if outcome.status == "correct":
        record.solved, record.right = True, record.right + 1
    else:
        record.wrong += 1
    if outcome.mistake and outcome.mistake not in record.mistakes:
        record.mistakes.append(outcome.mistake)
    write_atomically(path, json.dumps({"format": FORMAT, **asdict(record)}))


def records() -> dict[str, Record]:
    return {unquote(path.stem): _read(path) for path in FOLDER.glob("*.json")}


def _read(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") <= FORMAT:
            return Record(**stored)
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return Record()  # the next check writes a damaged file anew
    raise InputError(f"{path} was written by a newer lmbyhand: upgrade to read it.")
