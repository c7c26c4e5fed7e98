"""How people write numbers and missing values."""

import re

MISSING = frozenset({"", ".", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})
# Among words these could be levels: Na is sodium. Among numbers they can't.
MISSING_AMONG_NUMBERS = re.compile(r"na|n/a|n\.a\.|nan|null|none|#null!|\\N", re.IGNORECASE)

_GAPS = " \u00a0\u2009\u202f'’"
OTHER_MARK = {".": ",", ",": "."}


def _number(decimal: str) -> str:
    plain = rf"(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+−]?[0-9]+)?"
    thousands = rf"(?:[{OTHER_MARK[decimal]}][0-9]{{3}})+|(?:[{_GAPS}][0-9]{{3}})+"
    grouped = rf"[1-9][0-9]{{0,2}}(?:{thousands})(?:[{decimal}][0-9]*)?"
    return rf"[-+−–]?(?:{plain}|{grouped}|[Ii]nf)"


NUMBER_WITH = {decimal: re.compile(_number(decimal)) for decimal in ".,"}
NUMBER = re.compile(f"{_number('.')}|{_number(',')}")
# 1,234 is a little over one to some readers and over a thousand to others.
TWO_READINGS = re.compile(r"[-+−–]?[1-9][0-9]{0,2}[.,][0-9]{3}")
# $12, 12%, 12 kg, (12) and the like.
DRESSED_NUMBER = re.compile(rf"[-−(]?[$€£¥]?\s?(?:{NUMBER.pattern})\s?(?:[%$€£¥)-]|°?[^\W\d_]{{1,4}})?")

_TO_PYTHON = {
    decimal: str.maketrans(f"{decimal}−–", ".--", OTHER_MARK[decimal] + _GAPS) for decimal in OTHER_MARK
}


def to_floats(numbers: list[str], decimal: str) -> list[float]:
    return list(map(float, "\n".join(numbers).translate(_TO_PYTHON[decimal]).split()))


def has_number(row: list[str]) -> bool:
    return any(map(NUMBER.fullmatch, row))
