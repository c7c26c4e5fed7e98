"""Find raw files in the user's folder, and download those that are not there."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from lmbyhand.errors import DataError

TIMEOUT_SECONDS = (5, 30)  # to connect, and between pieces of the reply

Folder = str | os.PathLike[str] | None


def fetch(
    address: str, names: Sequence[str], folder: Folder, is_sound: Callable[[Path], bool]
) -> dict[str, Path]:
    """The path of each named file. Only a whole, sound download is kept."""
    import pooch  # slow to import, and of no use to the shipped tables
    from requests import HTTPError, RequestException

    home = (
        Path(folder or os.environ.get("LMBYHAND_DATA") or pooch.os_cache("lmbyhand")).expanduser().resolve()
    )
    paths = _find(home, names)
    for path in paths.values():
        if not is_sound(path):
            raise DataError(
                f"{path} is damaged or is not the file that is published; delete it and try again."
            )

    def unavailable(reason: str) -> DataError:
        lines = "".join(f"\n  {address}/{name}" for name in names if name not in paths)
        return DataError(
            f"The data can't be downloaded: {reason}. Fetch what is listed here in a browser, on any "
            f"computer:{lines}\nPut it, under the same names, in this folder:\n  {home}\n"
            "Or name a folder that already holds it, with folder=... or the variable LMBYHAND_DATA."
        )

    for name in [name for name in names if name not in paths]:
        if os.environ.get("LMBYHAND_OFFLINE", "0") not in ("", "0"):
            raise unavailable("LMBYHAND_OFFLINE is set")
        if os.environ.get("NBGRADER_EXECUTION"):
            raise unavailable("nothing is downloaded during grading")
        try:
            home.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=home, prefix=".") as scratch:
                partial = Path(scratch, "partial")
                pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)(f"{address}/{name}", str(partial), None)
                # A Wi-Fi login page, or a notice that the file has moved, arrives as a success.
                if not is_sound(partial):
                    raise unavailable(f"the server sent something other than {name}")
                paths[name] = partial.replace(home / name)
        except HTTPError as error:
            raise unavailable(f"the server answered {error.response.status_code}") from None
        except RequestException:
            raise unavailable("the server can't be reached") from None
        except OSError as error:
            raise DataError(
                f"Downloads can't be saved in {home} ({error.strerror}); "
                "name another folder with folder=... or the variable LMBYHAND_DATA."
            ) from None
    return {name: paths[name] for name in names}


def _find(home: Path, names: Sequence[str]) -> dict[str, Path]:
    """Look one level down too, where unpacking an archive leaves files. CDC has used both .xpt and .XPT."""
    present = {path.name.lower(): path for pattern in ("*/*", "*") for path in sorted(home.glob(pattern))}
    return {name: present[name.lower()] for name in names if name.lower() in present}
