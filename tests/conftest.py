import os
import sys
from pathlib import Path

import pytest

# Kernels and commands that tests start must be this environment's, whether or not it is activated.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ["LMBYHAND_OFFLINE"] = "1"


@pytest.fixture(autouse=True)
def _work_in_a_scratch_folder(tmp_path, monkeypatch):
    """A check writes progress into the current folder."""
    monkeypatch.chdir(tmp_path)
