"""The model frame: the variables of a formula, on the rows where none of them is missing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lmbyhand.errors import DataError
from lmbyhand.reference.arrays import Indices
from lmbyhand.reference.evaluation import evaluate
from lmbyhand.reference.expressions import Expression, Name, deparse
from lmbyhand.reference.variables import Basis, Factor, Variable, is_missing, take


@dataclass(frozen=True)
class Frame:
    variables: list[Variable]  # the response first
    rows: Indices  # the positions, in the table, of the complete rows
    learned: dict[Expression, Any]  # what poly() and scale() took from this table, for predict()


def model_frame(expressions: list[Expression], data: pd.DataFrame) -> Frame:
    learned: dict[Expression, Any] = {}
    variables = [evaluate(expression, data, learned) for expression in expressions]
    missing = [is_missing(variable) for variable in variables]
    rows = np.flatnonzero(~np.logical_or.reduce(missing))
    if len(rows) == 0:
        raise DataError("No row is complete.")
    return Frame([without_empty_levels(take(variable, rows)) for variable in variables], rows, learned)


def without_empty_levels(variable: Variable) -> Variable:
    if not isinstance(variable, Factor) or variable.kind == "logical":
        return variable
    used = variable.used_levels()
    return variable if used == variable.levels else variable.with_levels(used)


def column_name(expression: Expression) -> str:
    """A variable's name in the model frame, where it needs no backquotes."""
    return expression.text if isinstance(expression, Name) else deparse(expression)


def as_table(expressions: list[Expression], variables: list[Variable], index: pd.Index) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    for name, variable in zip(map(column_name, expressions), variables, strict=True):
        if isinstance(variable, Basis):
            columns |= {name + suffix: x for suffix, x in zip(variable.suffixes, variable.matrix.T, strict=True)}
        elif isinstance(variable, Factor) and variable.kind == "logical":
            columns[name] = variable.codes == 1
        elif isinstance(variable, Factor):
            ordered = variable.kind == "ordered"
            columns[name] = pd.Categorical.from_codes(variable.codes, pd.Index(variable.levels), ordered)
        else:
            columns[name] = variable
    return pd.DataFrame(columns, index=index)
