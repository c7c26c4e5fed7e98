"""Rebuild every number of a linear model's summary by hand, and have each one checked."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lmbyhand.checking.comparing import as_array
    from lmbyhand.checking.outcome import CheckFailed
    from lmbyhand.datasets import load
    from lmbyhand.learner import check, hint, progress, ready, result_of, solution
    from lmbyhand.reading import read_table
    from lmbyhand.reference import anova, lm, lowess
    from lmbyhand.takeaway import resume_work, save_work

# Names load on first use, so that the commands start without NumPy.
_HOMES = {
    "CheckFailed": "checking.outcome",
    "anova": "reference",
    "as_array": "checking.comparing",
    "check": "learner",
    "hint": "learner",
    "lm": "reference",
    "load": "datasets",
    "lowess": "reference",
    "progress": "learner",
    "read_table": "reading",
    "ready": "learner",
    "result_of": "learner",
    "resume_work": "takeaway",
    "save_work": "takeaway",
    "solution": "learner",
}

__all__ = [
    "CheckFailed",
    "anova",
    "as_array",
    "check",
    "hint",
    "lm",
    "load",
    "lowess",
    "progress",
    "read_table",
    "ready",
    "result_of",
    "resume_work",
    "save_work",
    "solution",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lmbyhand' has no attribute {name!r}")
    return getattr(import_module(f"lmbyhand.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
