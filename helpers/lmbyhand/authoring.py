"""All that is needed to write an exercise."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from lmbyhand.cases import fits_at_levels, nested_fits, small_fits
from lmbyhand.checking.exercise import Choice, Function, Mistake, Value, Written
from lmbyhand.exercises import register

__all__ = [
    "Choice",
    "Exercise",
    "Mistake",
    "Value",
    "Written",
    "fits_at_levels",
    "nested_fits",
    "register",
    "small_fits",
]


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise(Function):
    """A function for the learner to write. Unless told otherwise, it is tried on a few small random fits."""

    cases: Callable[[], Iterable[Any]] = small_fits
