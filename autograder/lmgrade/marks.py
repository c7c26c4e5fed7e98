"""The marks as they stand. Lateness and weights are applied here, so it never matters when they were set."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from nbgrader import api
from sqlalchemy import select

from lmbyhand.errors import InputError
from lmbyhand.marking.cells import id_of, is_graded, is_written, points_of
from lmbyhand.marking.reading import read_notebook
from lmgrade import tables
from lmgrade.collecting.record import read_record
from lmgrade.course import UNUSABLE, Course
from lmgrade.fingerprint import fingerprints
from lmgrade.roster import Student
from lmgrade.settings import Settings

CAME_UNUSABLE = "is missing, and a file that can't be used came instead."


class State(StrEnum):
    NOT_SUBMITTED = "not submitted"
    UNUSABLE = "unusable"
    UNGRADED = "ungraded"  # never graded, or changed since
    GRADED = "graded"


@dataclass(frozen=True)
class Item:
    """One graded cell of an assignment."""

    notebook: str
    cell: str  # its grade_id
    possible: float  # after any reweighting
    points: float  # as in the master, and in Formgrader
    written: bool

    @property
    def id(self) -> str:
        return self.cell.removeprefix("check_")

    @property
    def void(self) -> bool:
        return self.points > 0 and self.possible == 0


@dataclass(frozen=True)
class Mark:
    item: Item
    earned: float  # 0 while it needs marking
    outcome: str  # correct, wrong, not_attempted, or (a written answer) answered
    mistake: str | None = None
    message: str = ""
    comment: str = ""  # the marker's
    needs_marking: bool = False
    by_hand: bool = False


@dataclass(frozen=True)
class Result:
    """One student's standing in one assignment. Only a graded one has marks."""

    student: Student
    state: State
    possible: float
    due: datetime | None = None  # with any extension
    handed_in: datetime | None = None
    late_by: timedelta = timedelta(0)  # 0 within the grace period
    late_untimed: bool = False  # Canvas says so, but not by how much
    cause: str = ""  # why it is unusable or ungraded
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was repaired, for the student to read
    flags: list[str] = field(default_factory=list)  # what the instructor must hear of
    penalty: float = 0

    @property
    def earned(self) -> float:
        return round(sum(mark.earned for mark in self.marks), 6)

    @property
    def total(self) -> float | None:
        """After the penalty. None unless graded, so that nothing turns into a silent zero."""
        return round(self.earned - self.penalty, 6) if self.state is State.GRADED else None

    @property
    def partly_unusable(self) -> bool:
        return any(flag.endswith(CAME_UNUSABLE) for flag in self.flags)

    @property
    def needs_marking(self) -> bool:
        return any(mark.needs_marking for mark in self.marks)


@dataclass(frozen=True)
class Sheet:
    assignment: str
    due: datetime | None
    items: list[Item]  # in the order of the masters
    results: list[Result]  # everyone on the roster or in submitted/, in order of id

    @property
    def possible(self) -> float:
        return sum(item.possible for item in self.items)


def read_marks(course: Course, assignment: str, only: Collection[str] | None = None) -> Sheet:
    """An assignment's marks, for the whole class or only for the students with these ids."""
    submitters = set(course.submitters(assignment))
    roster = {id: Student(id) for id in submitters} | {student.id: student for student in course.students()}
    notebooks, fingerprint = course.masters(assignment), fingerprints(course, assignment)
    with course.gradebook() as gradebook:
        book = _Book(gradebook, assignment, only)
        items = read_items(course, gradebook, assignment)
    sheet = Sheet(assignment, book.due, items, [])
    said_late = {id for id, entry in read_record(course, assignment).items() if entry.late}

    def standing(result: Result) -> Result:
        id = result.student.id
        try:
            result = _dated(result, course.handed_in(assignment, id), course.settings)
        except InputError as error:
            return replace(result, state=State.UNUSABLE, cause=str(error))
        if id in said_late and not result.handed_in:
            # After an extension, or with a grace period, it may not have been late at all.
            result = replace(
                result, late_untimed=result.due == book.due and not course.settings.grace_minutes
            )
        records = [book.records[id][notebook] for notebook in notebooks if notebook in book.records[id]]
        current = [record.fingerprint for record in records] == [fingerprint(id)] * len(notebooks)
        if current and all(book.has_marks(id, item) for item in items):
            return _graded(result, records, book, items, course.settings)
        folder = course.submitted(assignment, id)
        if (folder / UNUSABLE).is_file() and not any(folder.glob("*.ipynb")):
            cause = (folder / UNUSABLE).read_text("utf-8", "replace").strip()
            return replace(result, state=State.UNUSABLE, cause=cause)
        cause = "changed since it was graded" if records else "not graded yet"
        return replace(result, state=State.UNGRADED, cause=cause)

    for id in sorted(roster.keys() if only is None else roster.keys() & set(only)):
        result = Result(roster[id], State.NOT_SUBMITTED, sheet.possible, book.due_for(id))
        sheet.results.append(standing(result) if id in submitters else result)
    return sheet


def read_items(course: Course, gradebook: api.Gradebook, assignment: str) -> list[Item]:
    rows = gradebook.db.execute(select(tables.weights).filter_by(assignment=assignment))
    weights = {(row.notebook, row.cell): row.points for row in rows}
    return [
        Item(
            notebook,
            id_of(cell),
            weights.get((notebook, id_of(cell)), points_of(cell)),
            points_of(cell),
            is_written(cell),
        )
        for notebook, path in course.masters(assignment).items()
        for cell in read_notebook(path).cells
        if is_graded(cell)
    ]


class _Book:
    """All that the gradebook holds on one assignment, read in a few queries."""

    def __init__(self, gradebook: api.Gradebook, assignment: str, only: Collection[str] | None) -> None:
        def rows(query: Any, student: Any = None) -> Any:
            if only is not None and student is not None:
                query = query.where(student.in_(only))
            return gradebook.db.execute(query).all()

        def by_cell(model: Any, *columns: Any) -> dict[tuple[str, str, str], Any]:
            query = (
                select(api.SubmittedAssignment.student_id, api.Notebook.name, api.BaseCell.name, *columns)
                .select_from(model)
                .join(api.BaseCell, api.BaseCell.id == model.cell_id)
                .join(api.Notebook, api.Notebook.id == api.BaseCell.notebook_id)
                .join(api.SubmittedNotebook, api.SubmittedNotebook.id == model.notebook_id)
                .join(
                    api.SubmittedAssignment, api.SubmittedAssignment.id == api.SubmittedNotebook.assignment_id
                )
                .where(api.Notebook.assignment_id == key)
            )
            return {tuple(row[:3]): row for row in rows(query, api.SubmittedAssignment.student_id)}

        # One read transaction, so that a grader at work can't come between the queries.
        gradebook.db.connection().exec_driver_sql("BEGIN")
        found = rows(select(api.Assignment.id, api.Assignment.duedate).filter_by(name=assignment))
        key, due = found[0] if found else (None, None)
        self.due = tables.aware(due)
        submission, grade = api.SubmittedAssignment, api.Grade
        self.extensions = dict(
            rows(select(submission.student_id, submission.extension).filter_by(assignment_id=key))
        )
        self.granted = {
            row.student: row.due for row in rows(select(tables.extensions).filter_by(assignment=assignment))
        }
        self.grades = by_cell(
            grade, grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
        )
        self.comments = by_cell(api.Comment, api.Comment.manual_comment)
        self.records: dict[str, dict[str, Any]] = defaultdict(dict)
        for row in rows(select(tables.results).filter_by(assignment=assignment), tables.results.c.student):
            self.records[row.student][row.notebook] = row

    def due_for(self, student: str) -> datetime | None:
        """The latest of the class's deadline, our extension and nbgrader's."""
        due = self.due and self.due + (self.extensions.get(student) or timedelta(0))
        return max(filter(None, [due, tables.aware(self.granted.get(student))]), default=None)

    def has_marks(self, student: str, item: Item) -> bool:
        """They can be lost, as by `nbgrader db student remove`."""
        record = self.records[student][item.notebook]
        return bool(record.problem) or (student, item.notebook, item.cell) in self.grades

    def mark(self, student: str, item: Item) -> Mark:
        grade = self.grades[student, item.notebook, item.cell]
        detail = self.records[student][item.notebook].cells[item.cell]
        by_hand = grade.manual_score is not None
        score = grade.manual_score if by_hand else grade.auto_score
        waiting = score is None or (by_hand and grade.needs_manual_grade and "marked" in detail)
        score = 0 if waiting else score + (grade.extra_credit or 0)
        if item.points:
            earned = score * item.possible / item.points
        else:
            earned = score if by_hand else score + item.possible * (detail["outcome"] == "correct")
        # Formgrader keeps a comment on the answer's cell, not on its check.
        comment = self.comments.get((student, item.notebook, item.id))
        return Mark(
            item,
            earned,
            detail["outcome"],
            detail["mistake"],
            detail["message"],
            comment=(comment and comment.manual_comment) or "",
            needs_marking=bool(waiting and item.possible),
            by_hand=by_hand,
        )


def _dated(result: Result, handed_in: datetime | None, settings: Settings) -> Result:
    late_by = handed_in - result.due if handed_in and result.due else timedelta(0)
    late = late_by > timedelta(minutes=settings.grace_minutes)
    return replace(result, handed_in=handed_in, late_by=late_by if late else timedelta(0))


def _graded(result: Result, records: list[Any], book: _Book, items: list[Item], settings: Settings) -> Result:
    if problems := dict.fromkeys(record.problem for record in records if record.problem):
        return replace(result, state=State.UNUSABLE, cause=" ".join(problems))
    result = replace(
        result,
        state=State.GRADED,
        marks=[book.mark(result.student.id, item) for item in items],
        notes=[note for record in records for note in record.notes],
        flags=[flag for record in records for flag in record.flags],
    )
    days = math.ceil(result.late_by / timedelta(days=1)) or int(result.late_untimed)
    penalty = result.possible * days * settings.late_percent_per_day / 100
    return replace(result, penalty=round(max(0, min(penalty, result.earned)), 6))
