"""Where the shipped data and notebooks are."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["data", "notebooks", "solutions"]) -> Path:
    """A wheel holds these folders inside the package; a checkout holds them at its top."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder
