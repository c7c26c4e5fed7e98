"""collected/ASSIGNMENT.json: who each student is on the platform, and what was taken from them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lmbyhand.errors import InputError
from lmbyhand.files import write_atomically
from lmgrade.course import Course
from lmgrade.platforms.base import Person

VERSION = 1


@dataclass
class Taken:
    origin: str
    digest: str
    time: str
    """In UTC and ISO order, or empty."""
    serial: int


@dataclass
class Entry:
    platform: str
    key: str
    name: str
    ids: list[str]
    matched_by: str
    """id, name or, for a student whom collect added, own id or own key."""
    prefix: str = ""
    late: bool = False
    """The platform says so, but not by how much."""
    notebooks: dict[str, Taken] = field(default_factory=dict)
    unusable: list[str] = field(default_factory=list)

    @property
    def person(self) -> Person:
        return Person(self.key, self.name, tuple(self.ids))


Record = dict[str, Entry]


def record_path(course: Course, assignment: str) -> Path:
    return course.root / "collected" / f"{assignment}.json"


def read_record(course: Course, assignment: str) -> Record:
    path = record_path(course, assignment)
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] <= VERSION:
            return {
                id: Entry(**entry | {"notebooks": {k: Taken(**v) for k, v in entry["notebooks"].items()}})
                for id, entry in stored["students"].items()
            }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged; restore it from a copy of the course.") from None
    raise InputError(f"{path} was written by a newer lmgrade; upgrade lmbyhand to open it.")


def write_record(course: Course, assignment: str, record: Record) -> None:
    stored = {"version": VERSION, "students": {id: asdict(entry) for id, entry in sorted(record.items())}}
    write_atomically(record_path(course, assignment), json.dumps(stored, indent=1).encode())
