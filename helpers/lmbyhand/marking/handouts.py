"""The blank notebook against which a learner's own is marked, on their own computer."""

from pathlib import Path

from nbformat import NotebookNode, from_dict

from lmbyhand.errors import InputError
from lmbyhand.marking.cells import id_of
from lmbyhand.marking.reading import read_notebook
from lmbyhand.marking.recognising import Recogniser
from lmbyhand.paths import shipped

KEY = "lmbyhand_handout"
FORMAT = 1


def enclose_blank(handout: NotebookNode) -> None:
    """An instructor's own version carries a blank copy of its marked cells, since learners have no other."""
    cells = [
        cell if id_of(cell) or cell.cell_type == "code" else {**cell, "source": ""} for cell in handout.cells
    ]
    handout.metadata[KEY] = {"format": FORMAT, "cells": cells}


def blank_for(notebook: NotebookNode, path: Path) -> NotebookNode:
    if enclosed := notebook.metadata.get(KEY):
        if enclosed.get("format") != FORMAT:
            raise InputError(f"{path} was handed out by a newer lmbyhand: upgrade to check it.")
        return from_dict({"cells": enclosed["cells"], "metadata": {}})
    if any("check_form(" in cell.source for cell in notebook.cells):
        raise InputError(f"{path} is an exam paper, and only your instructor has its key.")
    chapters = {each.stem: read_notebook(each) for each in shipped("notebooks").glob("*.ipynb")}
    chapter = Recogniser(chapters).recognise(notebook)
    if chapter is None:
        raise InputError(f"{path} is not one of the course's chapters.")
    return chapters[chapter]
