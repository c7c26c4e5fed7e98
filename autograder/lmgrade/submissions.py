"""What a student's folder in submitted/ holds. Files may have been put there by hand, under any name."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from lmbyhand.errors import InputError
from lmbyhand.marking.cells import is_answer, is_test
from lmbyhand.marking.matching import match
from lmbyhand.marking.reading import parse_notebook
from lmbyhand.marking.recognising import Recogniser, lines_of
from lmgrade.collecting.archive import File, on_disk
from lmgrade.collecting.attempts import MAX_NOTEBOOKS, copy_number, unpacked, worked_cells
from lmgrade.course import TIMESTAMP, UNUSABLE, Course
from lmgrade.fingerprint import files_in

PRINTED = re.compile(r"\.(pdf|html|docx)$", re.IGNORECASE)


class Found(NamedTuple):
    notebooks: dict[str, NotebookNode]  # by the name of their master
    causes: list[str]  # why other files are of no use
    flags: dict[str, list[str]]  # for each master, the other attempts at it


def find_notebooks(folder: Path, blanks: Mapping[str, NotebookNode], recogniser: Recogniser) -> Found:
    paths = files_in(folder)
    files = [on_disk(path, path.relative_to(folder).as_posix()) for path in paths]
    found = Found(
        {}, [path.read_text("utf-8", "replace").strip() for path in paths if path.name == UNUSABLE], {}
    )
    chosen: dict[str, File] = {}

    def order(name: str, file: File, notebook: NotebookNode) -> tuple:
        """As for files that `collect` finds together. The greatest counts."""
        given = {line for cell in blanks[name].cells for line in lines_of(cell.source)}
        is_named = file.path == f"{name}.ipynb"
        rank = worked_cells(notebook, given), copy_number(file.name), is_named, file.modified
        return rank[0] > 0, "-checkpoint" not in file.name, *rank

    def candidates() -> Iterator[File]:
        yield from (file for file in files if file.name.lower().endswith(".ipynb"))
        # Beside the notebooks, a zip is only data.
        for file in files if len(chosen) < len(blanks) else ():
            if re.search(r"\.(ipynb\.\w+|zip)$", file.name.lower()):
                yield from (each for each in unpacked(file, found.causes) if "_checkpoints/" not in each.path)

    passed_over = []
    for file in islice(candidates(), MAX_NOTEBOOKS):
        try:
            notebook = parse_notebook(file.read(), file.name)
        except InputError as error:
            found.causes.append(str(error))
            continue
        name, stem = recogniser.recognise(notebook, prefer=list(blanks)), Path(file.name).stem
        # Rightly named, a notebook with a single answer in it is enough.
        if name is None and stem in blanks and _has_an_exercise(notebook, blanks[stem]):
            name = stem
        if name is None or name not in blanks:
            found.causes.append(f"{file.name} is {name or 'another notebook'}, not {' or '.join(blanks)}.")
        elif name in chosen and order(name, file, notebook) <= order(
            name, chosen[name], found.notebooks[name]
        ):
            passed_over.append((name, file))
        else:
            passed_over += [(name, chosen[name])] if name in chosen else []
            chosen[name], found.notebooks[name] = file, notebook
    for name, file in passed_over:
        found.flags.setdefault(name, []).append(f"{chosen[name].path} was graded, and not {file.path}.")
    others = [path.name for path in support_files(folder)] if len(chosen) < len(blanks) else []
    if chosen:
        found.causes.extend(f"{name} is not a notebook." for name in others if PRINTED.search(name))
    elif others and not found.causes:
        found.causes.append(f"There is no notebook in it, only {', '.join(others[:5])}.")
    for name in list(found.notebooks)[:1]:
        found.flags.setdefault(name, []).extend(found.causes)
    return found


def misplaced(course: Course) -> list[str]:
    """Notebooks in submitted/ that are in no assignment's folder, and so would never be graded."""
    folder, known = course.root / "submitted", set(course.assignments())
    paths = (path for depth in ("", "*/", "*/*/") for path in sorted(folder.glob(f"{depth}*.ipynb")))
    return [
        path.relative_to(course.root).as_posix()
        for path in paths
        if known.isdisjoint(path.relative_to(folder).parts[1:2])
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]


def _has_an_exercise(notebook: NotebookNode, master: NotebookNode) -> bool:
    found = [master.cells[index] for index in match(notebook.cells, master.cells)]
    return any(is_answer(cell) or is_test(cell) for cell in found)


def support_files(folder: Path, links: bool = False) -> dict[Path, Path]:
    """What a notebook finds beside it: data and modules, and never another notebook."""
    return {
        path.relative_to(folder): path
        for path in files_in(folder, links)
        if path.suffix.lower() != ".ipynb"
        and path.name not in (TIMESTAMP, UNUSABLE)
        and os.access(path, os.R_OK)
    }
