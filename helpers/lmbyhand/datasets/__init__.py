"""The course's tables. data/README.md is their codebook."""

import pandas as pd

from lmbyhand.datasets import shipped
from lmbyhand.errors import DataError, did_you_mean


def load(name: str) -> pd.DataFrame:
    """A fresh copy of a table: nhanes, stations, us_outline, iris, anscombe or longley."""
    if name not in shipped.NAMES:
        raise DataError(f"There is no table called {name!r}{did_you_mean(str(name), shipped.NAMES)}")
    return shipped.read(name)
