"""Put the master's locked cells and metadata back around a learner's work, and keep all of that work."""

import ast
import re
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode, from_dict

from lmbyhand.marking.cells import (
    checked_in,
    defined_in,
    id_of,
    is_answer,
    is_graded,
    is_illustration,
    is_test,
)
from lmbyhand.marking.matching import match
from lmbyhand.marking.outputs import is_base64

CODE = re.compile(r"^\s*(?:[%!]|def |import )", re.MULTILINE)
QUOTED = re.compile(r"""(?:print\()?f?["']""")


@dataclass(eq=False)
class _Slot:
    """A cell of the repaired notebook. The learner's own have no original."""

    kind: str
    source: str
    original: NotebookNode | None = None
    attachments: Any = None

    @property
    def is_blank(self) -> bool:
        return self.source.strip() in ("", self.original and self.original.source.strip())

    def defines(self, name: str) -> bool:
        is_work = not self.original or (is_answer(self.original) and not self.is_blank)
        return is_work and self.kind == "code" and name in defined_in(NotebookNode(source=self.source))


def repair(submitted: NotebookNode, master: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """The notebook to run, and a note for the learner on each repair. `master` has its solutions cleared."""
    notes: list[str] = []
    found = match(submitted.cells, master.cells)
    originals = {place: index for index, place in found.items()}
    stubs = {cell.source.strip() for cell in master.cells if is_answer(cell)}
    slots: list[_Slot] = []
    placed: dict[int, _Slot] = {}
    for place, cell in enumerate(submitted.cells):
        # A raw cell would reach a marker's browser as it stands.
        own = _Slot(
            "code" if cell.cell_type == "code" else "markdown", cell.source, None, cell.get("attachments")
        )
        if place not in originals:
            # A spare copy of a stub holds no work, and would wipe out the answer above it.
            if cell.source.strip() not in stubs:
                slots.append(own)
            continue
        original = master.cells[originals[place]]
        slot = placed[originals[place]] = _Slot(original.cell_type, cell.source, original, own.attachments)
        if id_of(original) and not is_answer(original):
            slot.source = original.source
            # Colab and VS Code ignore locks, so an import or a whole answer may have been typed here.
            if _was_edited(cell, original):
                notes.append(f"You changed the locked cell {id_of(original)}. The original is after yours.")
                slots.append(own)
        elif original.cell_type == "raw":
            slot.kind = own.kind
        slots.append(slot)
    notes += _restore(master.cells, slots, placed)
    _reorder(master.cells, slots, placed)
    for index, original in enumerate(master.cells):
        if is_answer(original) and original.cell_type != "code":
            _gather(placed[index], slots)
    cells = [_as_cell(slot, place) for place, slot in enumerate(slots)]
    metadata = {
        key: master.metadata[key] for key in ("kernelspec", "language_info") if key in master.metadata
    }
    return from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}), notes


def _was_edited(cell: NotebookNode, original: NotebookNode) -> bool:
    """By the learner, that is: their cell also differs from a master that has since been corrected."""
    if cell.source.strip() in ("", original.source.strip()):
        return False
    from nbgrader.utils import compute_checksum

    try:
        return bool(compute_checksum(cell) != cell.metadata.nbgrader.checksum)
    except (AttributeError, KeyError, TypeError, ValueError):
        return True


def _restore(master: list[NotebookNode], slots: list[_Slot], placed: dict[int, _Slot]) -> list[str]:
    """Put each missing cell after the one that it follows in the master."""
    notes, previous = [], None
    for index, original in enumerate(master):
        if index not in placed and (id_of(original) or original.cell_type == "code"):
            at = slots.index(previous) + 1 if previous else 0
            # The cells that follow an answer may be the rest of it.
            while is_test(original) and at < len(slots) and not slots[at].original:
                at += 1
            placed[index] = _Slot(original.cell_type, original.source, original)
            slots.insert(at, placed[index])
            if original.cell_type == "code" and id_of(original) and not is_illustration(original):
                notes.append(f"The cell {id_of(original)} was missing, and was put back.")
        previous = placed.get(index, previous)
    return notes


def _reorder(master: list[NotebookNode], slots: list[_Slot], placed: dict[int, _Slot]) -> None:
    """Move only cells that we gave: the set-up before the work, and each check after the work it checks."""

    def move(slot: _Slot, to: _Slot, after: bool) -> None:
        slots.remove(slot)
        slots.insert(slots.index(to) + after, slot)

    by_id = {id_of(master[index]): slot for index, slot in placed.items()}
    in_set_up = True
    for index, original in enumerate(master):
        in_set_up = in_set_up and not is_answer(original) and not is_graded(original)
        if original.cell_type != "code":
            continue
        slot, name = placed[index], id_of(original).removeprefix("check_")
        at = slots.index(slot)
        if in_set_up and not is_illustration(original):
            work = (s for s in slots[:at] if s.original and (is_answer(s.original) or is_test(s.original)))
            if first := next(work, None):
                move(slot, first, after=False)
        elif is_answer(original) and slot.is_blank:
            # An untouched stub would wipe out an answer written above it.
            if first := next((s for s in slots[:at] if s.defines(name)), None):
                move(slot, first, after=False)
        elif is_test(original) and name in by_id and not any(s.defines(name) for s in slots[:at]):
            answer = by_id[name]
            later = [s for s in slots[at:] if s.defines(name)]
            if answer is not slot and (later or slots.index(answer) > at):
                move(slot, later[0] if later and answer not in later else answer, after=True)
        if is_test(original) and (retry := _last_retry(slots[slots.index(slot) + 1 :], name)):
            move(slot, retry, after=True)


def _last_retry(later: list[_Slot], name: str) -> _Slot | None:
    """The cell in which the learner last checked an answer that they had written afresh below its check."""
    rewritten, retry = False, None
    for slot in later:
        rewritten = rewritten or slot.defines(name)
        if rewritten and slot.kind == "code" and name in checked_in(NotebookNode(source=slot.source)):
            retry = slot
    return retry


def _gather(answer: _Slot, slots: list[_Slot]) -> None:
    """A written answer is all that the learner wrote between the question and the next cell of ours."""
    assert answer.original
    start = end = slots.index(answer)
    while start and not slots[start - 1].original:
        start -= 1
    while end + 1 < len(slots) and not slots[end + 1].original:
        end += 1
    parts = [slot for slot in slots[start : end + 1] if slot.kind == "markdown" or _is_prose(slot.source)]
    texts = [slot.source for slot in parts]
    question = slots[start - 1]
    if answer.is_blank and question.original and question.kind == "markdown" and not id_of(question.original):
        before, _, added = question.source.partition(question.original.source or "\0")
        texts.insert(0, "" if before else added)
    stub = answer.original.source
    answer.source = "\n\n".join(text for text in texts if text.strip() not in ("", stub.strip())) or stub
    answer.attachments = {name: file for slot in parts for name, file in (slot.attachments or {}).items()}
    slots[start : end + 1] = [slot for slot in slots[start : end + 1] if slot is answer or slot not in parts]


def _is_prose(source: str) -> bool:
    """Whether a code cell holds only words: in comments, in quotes, printed, or just as they are."""
    try:
        return all(QUOTED.match(ast.unparse(each)) for each in ast.parse(source).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return not CODE.search(source)


def _as_cell(slot: _Slot, place: int) -> dict[str, Any]:
    original = slot.original or NotebookNode(metadata={})
    cell = {
        "id": original.get("id", f"own-{place}"),
        "cell_type": slot.kind,
        "metadata": original.metadata,
        "source": slot.source,
    }
    if slot.kind == "code":
        return cell | {"outputs": [], "execution_count": None}
    pictures = {
        name: {kind: "".join(data)}
        for name, forms in (slot.attachments or {}).items()
        if isinstance(forms, dict)
        for kind, data in forms.items()
        if kind in ("image/png", "image/jpeg") and is_base64(data)
    }
    return cell | ({"attachments": pictures} if pictures else {})
