"""What a student's folder in submitted/ holds. Files may have been put there by hand, under any name."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from lmbyhand.marking.cells import is_answer, is_test
from lmbyhand.marking.matching import match
from lmbyhand.marking.reading import UnusableNotebook, read_notebook
from lmbyhand.marking.recognising import Recogniser
from lmgrade.course import TIMESTAMP, UNUSABLE
from lmgrade.fingerprint import files_in


class Found(NamedTuple):
    notebooks: dict[str, NotebookNode]  # by the name of their master
    causes: list[str]  # why other files are of no use
    flags: dict[str, list[str]]  # for each master, the other attempts at it


def find_notebooks(folder: Path, masters: Mapping[str, NotebookNode], recogniser: Recogniser) -> Found:
    files = files_in(folder)
    found = Found(
        {}, [path.read_text("utf-8", "replace").strip() for path in files if path.name == UNUSABLE], {}
    )
    paths = [path for path in files if path.suffix.lower() == ".ipynb"]
    others = [path.name for path in support_files(folder)]
    if others and not paths:
        found.causes.append(f"There is no notebook in it, only {', '.join(others[:5])}.")
    named = {folder / f"{name}.ipynb" for name in masters}
    chosen: dict[str, Path] = {}
    for path in sorted(paths, key=lambda path: (path in named, path.stat().st_mtime), reverse=True):
        try:
            notebook = read_notebook(path)
        except (UnusableNotebook, OSError) as error:
            found.causes.append(str(error))
            continue
        name = recogniser.recognise(notebook, prefer=list(masters))
        # Rightly named, a notebook with a single answer in it is enough.
        if name is None and path.stem in masters and _has_an_exercise(notebook, masters[path.stem]):
            name = path.stem
        if name is None or name not in masters:
            found.causes.append(f"{path.name} is {name or 'another notebook'}, not {' or '.join(masters)}.")
        elif chosen.setdefault(name, path) == path:
            found.notebooks[name] = notebook
        else:
            found.flags.setdefault(name, []).append(
                f"{chosen[name].name} was graded, and not {path.relative_to(folder)}."
            )
    for name in list(found.notebooks)[:1]:
        found.flags.setdefault(name, []).extend(found.causes)
    return found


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
