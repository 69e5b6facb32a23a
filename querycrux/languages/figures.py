"""Numbers written in figures, with the separators and fractions of any country."""

import re

FRACTION = r"(?:[0-9]{1,3}[ -])?[0-9]{1,2}/(?:2|3|4|8|16|32|64)(?![0-9/])"
LONGEST = 60  # no numeral that means anything is longer
_FRACTION = re.compile(r"(?:([0-9]*)[ -]+)?([0-9]+)/([1-9][0-9]*)")
_GROUPING = re.compile(r"[ ']|,(?=[0-9]{2},|[0-9]{3})|\.(?=[0-9]{3}[.,])|(?<=\.[0-9]{3})\.")
_PLAIN = re.compile(r"(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,4})?|\.[0-9]{1,4}")
DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")  # a decimal in a measure, but no price has three places


def read_figure(figure: str) -> float | None:
    """Reads 1,200.50, 1.200,50, 1 200, 29,99 and 1-1/2. A leading zero makes a code, which has no value."""
    if not figure.isdigit():
        if fraction := _FRACTION.fullmatch(figure):
            whole, above, below = (int(part or 0) for part in fraction.groups())
            return whole + above / below if above < below else None
        figure = _GROUPING.sub("", figure).replace(",", ".")
    return float(figure) if _PLAIN.fullmatch(figure) else None


def tidy(value: float, places: int) -> float:
    """Rounded, and an int if it is whole."""
    value = round(value, places) if value % 1 else value
    return int(value) if value % 1 == 0 else value
