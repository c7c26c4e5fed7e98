"""lm(), and the fitted model that it returns."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from lmbyhand.reference import inference
from lmbyhand.reference.arrays import Vector
from lmbyhand.reference.design import design_columns, design_matrix
from lmbyhand.reference.evaluation import evaluate
from lmbyhand.reference.expressions import Call, deparse
from lmbyhand.reference.frame import as_table, model_frame
from lmbyhand.reference.least_squares import least_squares
from lmbyhand.reference.printout import COEFFICIENT_COLUMNS
from lmbyhand.reference.summary import Summary
from lmbyhand.reference.terms import expand, read_formula, updated
from lmbyhand.reference.variables import Factor


def lm(formula: str, data: pd.DataFrame, contrasts: Mapping[str, str] | None = None, *, data_name: str = "data") -> "Fit":
    """Fit a linear model by least squares, as R's lm does."""
    return Fit(read_formula(formula), data.copy(), dict(contrasts or {}), data_name)


class Fit:
    def __init__(self, formula: Call, data: pd.DataFrame, contrasts: dict[str, str], data_name: str) -> None:
        self._data, self._contrasts, self._data_name = data, contrasts, data_name
        self.terms = expand(formula, list(data.columns))
        self._frame = model_frame(self.terms.variables, data)
        self.columns = design_columns(self.terms, self._frame.variables, contrasts)
        self._y = self._frame.variables[0]
        self._X = design_matrix(self.columns, self._frame.variables, len(self._y))
        self.solution = least_squares(self._X, self._y, self.terms.intercept)
        self.formula = deparse(formula)
        self.call = f"lm(formula = {self.formula}, data = {data_name})"
        self.nobs = len(self._y)
        self.n_dropped = len(data) - self.nobs
        self.rank = len(self.solution.kept)
        self.df_residual = self.nobs - self.rank
        self.rss = float(self.solution.residuals @ self.solution.residuals)
        self.sigma = inference.residual_variance(self.rss, self.df_residual) ** 0.5

    @cached_property
    def _index(self):
        return self._data.index[self._frame.rows]

    @cached_property
    def _names(self):
        return pd.Index([c.name for c in self.columns])

    def _by_row(self, values: Vector) -> pd.Series:
        return pd.Series(values, index=self._index, copy=True)

    @property
    def coef(self):
        beta = np.full(len(self.columns), np.nan)
        beta[self.solution.kept] = self.solution.beta
        return pd.Series(beta, index=self._names)

    @property
    def vcov(self):
        V = np.full((len(self.columns),) * 2, np.nan)
        V[np.ix_(self.solution.kept, self.solution.kept)] = self.sigma**2 * inference.unscaled_covariance(self.solution.R)
        return pd.DataFrame(V, self._names, self._names)

    @property
    def table(self):
        b, se = self.coef.to_numpy(), np.sqrt(np.diag(self.vcov))
        rows = np.column_stack([b, se, b / se, inference.t_p_values(b / se, self.df_residual)])
        return pd.DataFrame(rows, self._names, COEFFICIENT_COLUMNS)

    @property
    def response(self):
        return self._by_row(self._y)

    @property
    def residuals(self):
        return self._by_row(self.solution.residuals)

    @property
    def fitted(self):
        return self._by_row(self._y - self.solution.residuals)

    @property
    def model_matrix(self):
        return pd.DataFrame(self._X, self._index, self._names, copy=True)

    @property
    def model_frame(self):
        return as_table(self.terms.variables, self._frame.variables, self._index)

    @property
    def hatvalues(self):
        return self._by_row(inference.leverage(self._X, self.solution.R, self.solution.kept))

    @property
    def rstandard(self):
        return inference.standardised_residuals(self.residuals, self.hatvalues, self.sigma)

    @property
    def rstudent(self):
        return inference.studentised_residuals(self.rstandard, self.df_residual)

    @property
    def cooks_distance(self):
        return inference.cooks_distance(self.rstandard, self.hatvalues, self.rank)

    def summary(self) -> Summary:
        return Summary(self)

    def confint(self, level: float = 0.95):
        bounds = inference.t_interval(self.coef.to_numpy(), np.sqrt(np.diag(self.vcov)), self.df_residual, level)
        return pd.DataFrame(bounds, self._names, [f"{50 * (1 + s * level):.3g} %" for s in (-1, 1)])

    def predict(self, new=None, interval=None, level=0.95):
        X, index = self._X, self._index
        if new is not None:
            new = pd.DataFrame(new)
            variables = [None]
            for e, old in zip(self.terms.variables[1:], self._frame.variables[1:]):
                v = evaluate(e, new, self._frame.learned)
                variables.append(v.with_levels(old.levels) if isinstance(v, Factor) else v)
            X, index = design_matrix(self.columns, variables, len(new)), new.index
        fit = X[:, self.solution.kept] @ self.solution.beta
        if interval is None:
            return pd.Series(fit, index)
        se = self.sigma * np.sqrt(inference.leverage(X, self.solution.R, self.solution.kept) + (interval == "prediction"))
        bounds = inference.t_interval(fit, se, self.df_residual, level)
        return pd.DataFrame(np.column_stack([fit, bounds]), index, ["fit", "lwr", "upr"])

    def update(self, formula=None, *, data=None, contrasts=None):
        new = self.terms.formula if formula is None else updated(self.terms, formula)
        return Fit(new, self._data if data is None else data.copy(), self._contrasts | dict(contrasts or {}), self._data_name)
