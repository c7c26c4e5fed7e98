"""summary(fit): how well the model fits as a whole, and R's printout."""

from typing import TYPE_CHECKING, Self

import numpy as np

from lmbyhand.reference import inference, printout

if TYPE_CHECKING:
    from lmbyhand.reference.fit import Fit


class FStatistic(float):
    """F as a plain number that also carries R's three fields: value, numdf and dendf."""

    value: float
    numdf: int
    dendf: int

    def __new__(cls, value: float, numdf: int = 0, dendf: int = 0) -> Self:
        self = super().__new__(cls, value)
        self.value, self.numdf, self.dendf = float(value), numdf, dendf
        return self


class Summary:
    """Prints as R's summary(lm(...)) does. Without an intercept, R² and F compare the model with y = 0."""

    def __init__(self, fit: "Fit") -> None:
        self._fit = fit
        self.sigma = fit.sigma
        intercept = int(fit.terms.intercept)
        n, k, rss = fit.nobs, fit.rank, np.float64(fit.rss)
        ess = np.sum(fit.solution.effects[intercept:] ** 2)
        self.r_squared = self.adj_r_squared = 0.0
        self.f_statistic = FStatistic(np.nan, 0, n - k)
        if k > intercept:
            with np.errstate(all="ignore"):
                r_squared = ess / (ess + rss)
                self.r_squared = float(r_squared)
                self.adj_r_squared = float(1 - (1 - r_squared) * (n - intercept) / (n - k))
                self.f_statistic = FStatistic(ess / (k - intercept) / (rss / (n - k)), k - intercept, n - k)
        self.f_p_value = float(inference.f_p_values(self.f_statistic, k - intercept, n - k))

    def __repr__(self) -> str:
        fit, f = self._fit, self.f_statistic
        closing = [printout.sigma_lines(fit.sigma, fit.df_residual, fit.n_dropped)]
        if f.numdf:
            closing.append(printout.r_squared_line(self.r_squared, self.adj_r_squared))
            closing.append(printout.f_line(f, f.numdf, f.dendf, self.f_p_value))
        table = fit.table
        blocks = [
            f"Call:\n{fit.call}",
            printout.residual_block(fit.solution.residuals, fit.df_residual, fit.residuals.index),
            printout.coefficient_block(list(table.index), *table.to_numpy().T),
            "\n".join(closing),
        ]
        return "\n" + "\n\n".join(blocks) + "\n"
