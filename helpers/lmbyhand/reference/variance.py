"""Analysis of variance: the terms of one model in sequence, or one model against another."""

from itertools import pairwise

import numpy as np
import pandas as pd

from lmbyhand.errors import InputError
from lmbyhand.reference import inference, printout
from lmbyhand.reference.expressions import deparse
from lmbyhand.reference.fit import Fit


class AnovaTable(pd.DataFrame):
    """A DataFrame that prints as R's table does. Anything computed from it is a plain DataFrame."""

    _metadata = ["heading"]  # noqa: RUF012
    heading: str

    def __repr__(self) -> str:
        columns = {str(name): column.tolist() for name, column in self.items()}
        table = printout.anova_table([str(label) for label in self.index], columns)
        return f"Analysis of Variance Table\n\n{self.heading}\n{table}"

    def _repr_html_(self) -> None:
        return None


def anova(*fits: Fit) -> AnovaTable:
    """With one fit, test each term given those before it. With more, test each model against the one before."""
    with np.errstate(all="ignore"):
        return sequential(fits[0]) if len(fits) == 1 else nested(fits)


def sequential(fit: Fit) -> AnovaTable:
    """A term's sum of squares is the fall in RSS when it joins the terms before it: its squared effects."""
    effects: dict[str, list[float]] = {}
    for j, effect in zip(fit.solution.kept, fit.solution.effects, strict=True):
        if fit.columns[j].parts:
            effects.setdefault(fit.columns[j].term, []).append(effect)
    df = np.array([len(term) for term in effects.values()] + [fit.df_residual])
    sum_sq = np.array([np.dot(term, term) for term in effects.values()] + [fit.rss])
    mean_sq = sum_sq / df
    f = np.append(mean_sq[:-1] / mean_sq[-1], np.nan)
    p = inference.f_p_values(f, df, fit.df_residual)
    table = AnovaTable(
        {"Df": df, "Sum Sq": sum_sq, "Mean Sq": mean_sq, "F value": f, "Pr(>F)": p},
        index=[*effects, "Residuals"],
    )
    table.heading = f"Response: {deparse(fit.terms.variables[0])}"
    return table


def nested(fits: tuple[Fit, ...]) -> AnovaTable:
    """F = (fall in RSS / coefficients added) / σ̂², with σ̂² from the biggest model."""
    for first, second in pairwise(fits):
        if not first.response.equals(second.response):
            raise InputError("The models were fitted to different rows.")
    residual_df = np.array([fit.df_residual for fit in fits])
    rss = np.array([fit.rss for fit in fits])
    df, sum_sq = -np.diff(residual_df, prepend=np.nan), -np.diff(rss, prepend=np.nan)
    biggest = min(fits, key=lambda fit: fit.df_residual)
    f = sum_sq / df / inference.residual_variance(biggest.rss, biggest.df_residual)
    f[(df == 0) | (f < 0)] = np.nan
    p = inference.f_p_values(f, np.abs(df), biggest.df_residual)
    table = AnovaTable(
        {"Res.Df": residual_df, "RSS": rss, "Df": df, "Sum of Sq": sum_sq, "F": f, "Pr(>F)": p},
        index=range(1, len(fits) + 1),
    )
    table.heading = "\n".join(f"Model {i}: {fit.formula}" for i, fit in enumerate(fits, 1))
    return table
