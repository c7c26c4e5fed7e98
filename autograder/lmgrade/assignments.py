"""Adding an assignment: its masters in source/, its cells in the gradebook, its handout in release/."""

import json
import shutil
from collections.abc import Mapping
from datetime import datetime

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.utils import compute_checksum, is_grade, is_locked, is_solution, is_task

from lmbyhand.errors import InputError
from lmbyhand.marking.cells import id_of, points_of
from lmbyhand.marking.reading import read_notebook, write_notebook
from lmgrade import tables
from lmgrade.course import Course
from lmgrade.fingerprint import files_in
from lmgrade.roster import folder_name


def add_assignment(
    course: Course,
    name: str,
    masters: Mapping[str, NotebookNode],
    due: datetime | None = None,
    release: bool = True,
) -> None:
    """Add or replace an assignment. `masters` are its notebooks, by their names without .ipynb."""
    folder_name(name, "an assignment's name")
    for notebook, master in masters.items():
        write_notebook(master, course.source(name) / f"{notebook}.ipynb")
    handouts = register(course, name)
    if due:
        set_due(course, name, due)
    if release:
        write_release(course, name, handouts)


def set_due(course: Course, assignment: str, due: datetime | None) -> None:
    with course.gradebook() as gradebook:
        gradebook.find_assignment(assignment).duedate = tables.stored(due)


def handout(master: NotebookNode) -> NotebookNode:
    """The students' version: the steps of `nbgrader generate_assignment` that need no gradebook."""
    from nbgrader import preprocessors

    from lmbyhand.release import CODE_STUB

    for step in (
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(code_stub={"python": CODE_STUB}),
        preprocessors.ComputeChecksums(),
    ):
        master, _ = step.preprocess(master, {})
    return master


def write_release(course: Course, assignment: str, handouts: Mapping[str, NotebookNode]) -> None:
    source, release = course.source(assignment), course.release(assignment)
    for path in files_in(source):
        if path.suffix != ".ipynb":
            (release / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, release / path.relative_to(source))
    for name, notebook in handouts.items():
        write_notebook(notebook, release / f"{name}.ipynb")


def register(course: Course, assignment: str) -> dict[str, NotebookNode]:
    """Bring the gradebook into line with the masters, and return the students' version of each.

    nbgrader's SaveCells commits for each cell, and refuses to add one once there are submissions.
    """
    handouts = {name: handout(read_notebook(path)) for name, path in course.masters(assignment).items()}
    with course.gradebook() as gradebook, gradebook.db.no_autoflush:
        db = gradebook.db
        entry = db.query(api.Assignment).filter_by(name=assignment).one_or_none() or api.Assignment(
            assignment
        )
        db.add(entry)
        notebooks = {notebook.name: notebook for notebook in entry.notebooks}
        for name in notebooks.keys() - handouts.keys():
            _register_cells(gradebook, notebooks[name], [])
            for row in (*notebooks[name].submissions, notebooks[name]):
                db.delete(row)
        for name, student_version in handouts.items():
            notebook = notebooks.get(name) or api.Notebook(name=name, assignment=entry)
            db.add(notebook)
            notebook.kernelspec = json.dumps(student_version.metadata.get("kernelspec", {}))
            _register_cells(gradebook, notebook, student_version.cells)
    return handouts


def _register_cells(gradebook: api.Gradebook, notebook: api.Notebook, cells: list[NotebookNode]) -> None:
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells, *notebook.source_cells]
    old = {(type(row), row.name): row for row in rows}
    for cell in cells:
        graded = {"max_score": points_of(cell), "cell_type": cell.cell_type}
        wanted: dict[type, dict[str, object]] = {}
        if is_grade(cell):
            wanted[api.GradeCell] = graded
        if is_task(cell):
            wanted[api.TaskCell] = graded
        if is_solution(cell):
            wanted[api.SolutionCell] = {}
        if wanted or is_locked(cell):
            wanted[api.SourceCell] = {
                "cell_type": cell.cell_type,
                "locked": is_locked(cell),
                "source": cell.source,
                "checksum": compute_checksum(cell),
            }
        for model, values in wanted.items():
            row = old.pop((model, id_of(cell)), None) or model(name=id_of(cell), notebook=notebook)
            gradebook.db.add(row)
            if "max_score" in values and row.max_score not in (None, values["max_score"]):
                _refuse_if_marked(row, "change the points of", comments=False)
            for name, value in values.items():
                setattr(row, name, value)
    for row in old.values():
        _refuse_if_marked(row, "remove", comments=True)
        for dependent in (
            *(getattr(row, "grades", None) or ()),
            *(getattr(row, "comments", None) or ()),
            row,
        ):
            gradebook.db.delete(dependent)


def _refuse_if_marked(row: api.BaseCell, change: str, comments: bool) -> None:
    marked = any(
        grade.manual_score is not None or grade.extra_credit for grade in getattr(row, "grades", None) or ()
    )
    commented = comments and any(comment.manual_comment for comment in getattr(row, "comments", None) or ())
    if marked or commented:
        raise InputError(
            f"You can't {change} {row.name!r} in {row.notebook.name}.ipynb, because it has marks or comments "
            "given by hand. Put it back as it was, and use `lmgrade points` to void or reweight it."
        )
