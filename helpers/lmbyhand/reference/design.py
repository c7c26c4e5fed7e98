"""The design matrix: each term gives the products of its variables' columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from lmbyhand.reference.arrays import Matrix, Vector
from lmbyhand.reference.contrasts import CONTRASTS, Coding, indicators
from lmbyhand.reference.expressions import deparse
from lmbyhand.reference.frame import column_name
from lmbyhand.reference.terms import Terms
from lmbyhand.reference.variables import Basis, Factor, Variable


@dataclass(frozen=True)
class Part:
    """One column of one variable."""

    name: str
    variable: int
    select: Vector | int | None = None  # a factor's value at each level, or a column of a basis

    def values(self, variables: Sequence[Variable]) -> Vector:
        variable = variables[self.variable]
        if isinstance(variable, Factor):
            return np.append(np.asarray(self.select), np.nan)[variable.codes]
        return variable.matrix[:, self.select] if isinstance(variable, Basis) else variable


@dataclass(frozen=True)
class Column:
    """One column of X: the product of its parts. The intercept has none."""

    term: str
    parts: tuple[Part, ...]

    @property
    def name(self) -> str:
        return ":".join(part.name for part in self.parts) or "(Intercept)"


def design_columns(model: Terms, variables: Sequence[Variable], contrasts: Mapping[str, str]) -> list[Column]:
    """Decide what the columns of X are.

    A factor gets contrasts if the rest of its term is already in the model: it is empty, or lies within an
    earlier term. Otherwise the factor gets a dummy for every level, as does the first factor of a model with
    no intercept.
    """
    columns = [Column("(Intercept)", ())] if model.intercept else []
    constant_is_spanned = model.intercept
    for position, term in enumerate(model.terms):
        parts = []
        for i in sorted(term):
            name, variable = deparse(model.variables[i]), variables[i]
            if isinstance(variable, Factor):
                rest = term - {i}
                rest_is_spanned = not rest or any(rest <= earlier for earlier in model.terms[:position])
                if rest_is_spanned and constant_is_spanned:
                    coding = contrast(variable, contrasts.get(column_name(model.variables[i])))
                else:
                    coding = indicators(variable.levels)
                constant_is_spanned = True
                parts.append([Part(name + s, i, coding.matrix[:, j]) for j, s in enumerate(coding.suffixes)])
            elif isinstance(variable, Basis):
                parts.append([Part(name + suffix, i, j) for j, suffix in enumerate(variable.suffixes)])
            else:
                parts.append([Part(name, i)])
        # Reversed, so that the first variable varies fastest.
        columns += [Column(model.label(term), choice[::-1]) for choice in product(*reversed(parts))]
    return columns


def contrast(factor: Factor, chosen: str | None) -> Coding:
    return CONTRASTS[chosen or ("poly" if factor.kind == "ordered" else "treatment")](factor.levels)


def design_matrix(columns: Sequence[Column], variables: Sequence[Variable], n: int) -> Matrix:
    X = np.empty((n, len(columns)), order="F")
    for x, column in zip(X.T, columns, strict=True):
        x[:] = column.parts[0].values(variables) if column.parts else 1
        for part in column.parts[1:]:
            x *= part.values(variables)
    return X
