"""January minimum temperatures of 56 US cities: Peixoto (1990), as in the R package SemiPar."""

from hashlib import sha256
from pathlib import Path

import pandas as pd

from lmbyhand.datasets.downloads import Folder, RawFile, fetch

ADDRESS = "https://raw.githubusercontent.com/cran/SemiPar/85280c37a01d525e516a7f66545f097ac43ed128/data"
FILE = "ustemp.txt.gz"
SHA256 = "e54e4488eac311f91c7bf6c9e03f542d624a73d2207779136ed9453177bca2ba"


def files() -> list[RawFile]:
    return [RawFile(ADDRESS, FILE, _is_sound)]


def read(folder: Folder = None) -> pd.DataFrame:
    path = fetch(files(), folder)[FILE]
    return pd.read_csv(path, sep=r"\s+", index_col="city", encoding="utf-8", compression="gzip")


def _is_sound(path: Path) -> bool:
    return sha256(path.read_bytes()).hexdigest() == SHA256
