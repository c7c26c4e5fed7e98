"""Compute a variable such as log(x + 1) from a table."""

import numpy as np
import pandas as pd

from lmbyhand.errors import DataError, FormulaError, did_you_mean
from lmbyhand.reference.expressions import Call, Constant, Expression, Name
from lmbyhand.reference.variables import Factor, Variable, from_column

F = {"I": lambda x: x, "(": lambda x: x, "log": np.log, "sqrt": np.sqrt, "exp": np.exp, "^": np.power,
     "*": np.multiply, "/": np.divide, "+": np.add, "-": lambda a, b=None: -a if b is None else a - b,
     "factor": lambda x: x if isinstance(x, Factor) else from_column(pd.Series(x).astype("category"))}


def evaluate(node: Expression, data: pd.DataFrame, learned: dict) -> Variable:
    match node:
        case Name(name):
            if name not in data.columns:
                raise DataError(f"There is no column {name!r}{did_you_mean(name, map(str, data.columns))}")
            return from_column(data[name])
        case Constant(value):
            return np.array([value], dtype=float)
        case Call(function, arguments) if function in F:
            return F[function](*(evaluate(a, data, learned) for a in arguments))
    raise FormulaError(f"{node.function}() is not supported.")
