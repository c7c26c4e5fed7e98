"""Split a text file into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from lmbyhand.decoding import decoded
from lmbyhand.errors import DataError
from lmbyhand.reading.grid import SAMPLE_ROWS, Grid, Rows
from lmbyhand.reading.spelling import NUMBER

# Each separator, in order of preference, with the decimal mark that usually goes with it.
USUAL_DECIMAL = {"\t": None, ";": ",", ",": ".", "|": ".", " ": "."}
ONE_COLUMN = "\x1f"  # a separator that no table uses
SAMPLE_CHARACTERS = 1_000_000


def read_delimited(source: str, content: bytes) -> Grid:
    text = decoded(content)
    if not re.search(r"[^\s,;]", text):
        raise DataError(f"{source} is empty.")
    if "\0" in text or text.lstrip().startswith(("<!", "<?xml", "<html", "{", "[{", "%PDF")):
        raise DataError(f"{source} is neither a text table nor an .xlsx workbook; save it as CSV or .xlsx.")
    # Excel's hint at the separator, and the end-of-file mark of DOS, are no part of the table.
    text = re.sub(r'\A"?sep=."?', "", text).rstrip("\x1a")
    text = text.replace("\ufeff", "").replace("\u200b", "")  # invisible, and left by joining or pasting
    separator = _separator(text[:SAMPLE_CHARACTERS])
    rows: Rows = {}
    number = 0
    try:
        for number, row in enumerate(_split(text, separator), 1):
            if any(row):
                rows[number] = row
    except csv.Error:
        raise _unclosed_quote(source, number + 1) from None
    if '"' in text:
        _check_quotes(source, rows, separator)
    return Grid(source, rows, USUAL_DECIMAL.get(separator), separator, quotes_first_cell='\n"' in text)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        yield (
            list(map(str.strip, row))
            if "\n" not in "".join(row)
            else [cell if "\n" in cell else cell.strip() for cell in row]
        )


def _separator(sample: str) -> str:
    """The separator that gives the most even rows and leaves the most numbers whole."""

    def merit(separator: str) -> float:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # judge it by the rows that came before
            rows.extend(islice(filter(any, _split(sample, separator)), SAMPLE_ROWS))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0
        cells = [cell for row in rows if len(row) > 1 for cell in row if cell]
        numeric = sum(bool(NUMBER.fullmatch(cell)) for cell in cells) / len(cells)
        return max(widths.values()) / len(rows) * (1 + numeric)

    first, *rest = sample.strip().splitlines()[:SAMPLE_ROWS] or [""]
    if not re.search("[\t;,|]", first) and all(NUMBER.fullmatch(line) and " " not in line for line in rest):
        return ONE_COLUMN
    merits = {separator: merit(separator) for separator in USUAL_DECIMAL}
    tabs_in_a_line = {line.count("\t") for line in [first, *rest]} - {0}
    if len(tabs_in_a_line) == 1 and merits["\t"]:
        del merits[" "]  # beside even tabs, a space is part of a cell
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] else ONE_COLUMN


def _check_quotes(source: str, rows: Rows, separator: str) -> None:
    """A quoted cell may span lines, but one that has swallowed whole rows began with a stray quote."""
    width = max(map(len, islice(rows.values(), SAMPLE_ROWS)), default=0)
    for number, row in rows.items():
        for position, cell in enumerate(row):
            if "\n" in cell:
                later_lines = cell.split("\n")[1:]
                if any(line and line.count(separator) >= width - 1 for line in later_lines):
                    raise _unclosed_quote(source, number)
                row[position] = " ".join(cell.split())


def _unclosed_quote(source: str, row: int) -> DataError:
    return DataError(f'In {source}, row {row} opens a quotation mark (") and does not close it.')
