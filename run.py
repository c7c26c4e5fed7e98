"""Install the course into .venv, then open it or test it.

python run.py lab [DIR]    open the course in JupyterLab
python run.py test         run the tests
"""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
# The pinned versions have no wheels for a Python that is newer than they are.
NEWEST_PINNED_PYTHON = (3, 13)


def install(extras: str) -> None:
    """Quick, and needs no network, when the requirements have not changed since last time."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed{extras}-{hashlib.sha256(requirements + bytes(ROOT)).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing. This takes a few minutes, the first time only.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    pins = ["--constraint", "constraints.txt"] if sys.version_info[:2] <= NEWEST_PINNED_PYTHON else []
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, *pins, "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed, for the reason above. Run this command again to retry.")
    stamp.touch()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what an older Python runs
        sys.exit("The course needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")
    task, arguments = sys.argv[1:2], sys.argv[2:]
    if task == ["lab"]:
        install("")
        lab = subprocess.Popen([PYTHON, "-m", "lmbyhand", "lab", *arguments])
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:  # JupyterLab hears it too, and asks before it stops
                continue
    if task == ["test"]:
        install("[test]")
        return subprocess.call(
            [PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *arguments], cwd=ROOT
        )
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(main())
