"""What a cell of a master is for, read from its nbgrader metadata."""

from nbformat import NotebookNode

ILLUSTRATION = "illustration"


def _role(cell: NotebookNode) -> dict:
    return cell["metadata"].get("nbgrader", {})


def id_of(cell: NotebookNode) -> str:
    """The cell's grade_id, or "" if it is plain prose or the learner's own."""
    return _role(cell).get("grade_id", "")


def points_of(cell: NotebookNode) -> float:
    return float(_role(cell).get("points", 0))


def is_answer(cell: NotebookNode) -> bool:
    return bool(_role(cell).get("solution"))


def is_graded(cell: NotebookNode) -> bool:
    return bool(_role(cell).get("grade") or _role(cell).get("task"))


def is_test(cell: NotebookNode) -> bool:
    return bool(_role(cell).get("grade")) and not is_answer(cell) and cell["cell_type"] == "code"


def is_written(cell: NotebookNode) -> bool:
    """Whether a person marks it."""
    return is_graded(cell) and not is_test(cell)


def is_illustration(cell: NotebookNode) -> bool:
    return ILLUSTRATION in cell["metadata"].get("tags", ()) and not is_graded(cell) and not is_answer(cell)
