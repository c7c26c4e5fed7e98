"""Make the learners' notebooks from the masters: `python -m lmbyhand.release`."""

from pathlib import Path
from typing import TYPE_CHECKING

from lmbyhand.paths import shipped

if TYPE_CHECKING:
    from nbformat import NotebookNode

# nbgrader's own stub raises, which would fail the answer's cell, and has to be deleted by every learner.
CODE_STUB = "# YOUR CODE HERE"


def released(master: Path) -> "NotebookNode":
    """The steps of `nbgrader generate_assignment` that need no gradebook."""
    import nbformat
    from nbgrader import preprocessors

    notebook = nbformat.read(master, as_version=4)
    for step in (
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(code_stub={"python": CODE_STUB}),
        preprocessors.ClearOutput(),
        preprocessors.CheckCellMetadata(),
        preprocessors.ComputeChecksums(),
    ):
        notebook, _ = step.preprocess(notebook, {})
    return notebook


def main() -> None:
    import nbformat

    for master in sorted(shipped("solutions").glob("*.ipynb")):
        nbformat.write(released(master), shipped("notebooks") / master.name)


if __name__ == "__main__":
    main()
