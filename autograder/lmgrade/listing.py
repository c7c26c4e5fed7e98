"""Lists of students, for the terminal."""

from collections.abc import Sequence

from lmgrade.roster import Student


def label(student: Student) -> str:
    return student.id if student.name == student.id else f"{student.name} ({student.id})"


def listing(heading: str, lines: Sequence[str]) -> str:
    """Nothing if there are no lines. A file's name may hold escape codes, which a terminal would obey."""
    shown = ("".join(c if c.isprintable() else "?" for c in line) for line in lines)
    return f"\n{heading} ({len(lines)}):\n" + "".join(f"  {line}\n" for line in shown) if lines else ""
