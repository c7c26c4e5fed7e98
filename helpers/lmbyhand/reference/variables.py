"""The kinds of variable that R knows, and pandas columns as those kinds.

Numbers are plain float arrays, with NaN where they are missing.
"""

import unicodedata
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from lmbyhand.errors import DataError
from lmbyhand.reference.arrays import Indices, Matrix, Vector
from lmbyhand.reference.formatting import format_number


@dataclass(frozen=True)
class Factor:
    codes: Indices  # each row's position in `levels`, or -1 where it is missing
    levels: list[str]
    kind: Literal["factor", "ordered", "text", "logical"] = "factor"

    def with_levels(self, levels: list[str]) -> "Factor":
        """The same values under other levels. A value that is not among them becomes missing."""
        position = {level: i for i, level in enumerate(levels)}
        recoded = np.array([position.get(level, -1) for level in self.levels] + [-1], dtype=np.int32)
        return Factor(recoded[self.codes], levels, self.kind)

    def used_levels(self) -> list[str]:
        used = np.zeros(len(self.levels) + 1, dtype=bool)
        used[self.codes] = True
        return [level for level, found in zip(self.levels, used, strict=False) if found]


@dataclass(frozen=True)
class Basis:
    """Several numeric columns that enter a model together, as those of poly() do."""

    matrix: Matrix
    suffixes: list[str]


Variable: TypeAlias = Vector | Factor | Basis


def logical(values: Vector) -> Factor:
    """From numbers: 0 is FALSE, NaN is missing, and the rest are TRUE."""
    return Factor(np.where(np.isnan(values), -1, values != 0).astype(np.int8), ["FALSE", "TRUE"], "logical")


def is_missing(variable: Variable) -> np.ndarray:
    if isinstance(variable, Factor):
        return variable.codes < 0
    return np.isnan(variable.matrix).any(axis=1) if isinstance(variable, Basis) else np.isnan(variable)


def take(variable: Variable, rows: np.ndarray) -> Variable:
    """A copy of some rows."""
    if isinstance(variable, Factor):
        return replace(variable, codes=variable.codes[rows])
    return replace(variable, matrix=variable.matrix[rows]) if isinstance(variable, Basis) else variable[rows]


def from_column(column: pd.Series) -> Variable:
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.array
        assert isinstance(values, pd.Categorical)
        levels = [level_name(level) for level in values.categories.tolist()]
        return Factor(values.codes, levels, "ordered" if values.ordered else "factor")
    kind = column.dtype.kind
    if kind == "O":
        inferred = pd.api.types.infer_dtype(column)
        kind = {"boolean": "b", "string": "U"}.get(inferred, inferred)
    if kind in ("f", "i", "u", "b", "floating", "integer", "mixed-integer-float", "decimal", "empty"):
        numbers = column.to_numpy(dtype=float, **({} if column.dtype == float else {"na_value": np.nan}))
        return logical(numbers) if kind == "b" else numbers
    if kind == "U":
        codes, found = pd.factorize(column)
        text = Factor(codes, found.tolist(), "text")
        return text.with_levels(sorted(text.levels, key=dictionary_order))
    if kind in ("M", "m", "date", "datetime", "time", "timedelta", "period"):
        raise DataError(f"Column {column.name!r} holds dates or times; turn it into a number, such as days.")
    raise DataError(f"Column {column.name!r} is neither all numbers nor all text; make it one or the other.")


def level_name(value: object) -> str:
    """A value as R writes it: 4 rather than 4.0, and TRUE rather than True."""
    if isinstance(value, bool):
        return str(value).upper()
    return format_number(value, 15) if isinstance(value, float) else str(value)


PUNCTUATION = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def dictionary_order(text: str) -> tuple[list[tuple[int, int]], str, str]:
    """R's order in an English locale: punctuation, digits, letters. Accents, then capitals, only break ties."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    weights = [
        (0, PUNCTUATION.index(c)) if c in PUNCTUATION else (1 + c.isalnum(), ord(c))
        for c in plain
        if not unicodedata.combining(c)
    ]
    return weights, plain, text.swapcase()
