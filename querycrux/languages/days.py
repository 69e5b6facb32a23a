"""The calendar's arithmetic. A `day` of None is the month's last."""

from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def day_of(year: int, month: int, day: int | None) -> date:
    return date(year, month, monthrange(year, month)[1] if day is None else day)


def month_ahead(start: date, months: int) -> tuple[int, int]:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return year, month + 1


def next_date(start: date, month: int | None, day: int | None) -> date | None:
    """The first such day on or after `start`, in any month if none is given."""
    months: Iterable[tuple[int, int]]
    if month is None:
        months = (month_ahead(start, ahead) for ahead in range(3))
    else:
        months = ((start.year + ahead, month) for ahead in range(9))  # leap days can be eight years apart
    for year_and_month in months:
        with suppress(ValueError):
            if (candidate := day_of(*year_and_month, day)) >= start:
                return candidate
    return None


def next_weekday(weekday: int, today: date | None, after: date | None) -> date | None:
    """Monday is 1. It may be today, but it comes later than a day that it follows."""
    start = after + timedelta(1) if after else today
    return start and start + timedelta((weekday - start.isoweekday()) % 7)


def weekday_in(weeks_ahead: int, weekday: int, today: date) -> date:
    return today + timedelta(7 * weeks_ahead + weekday - today.isoweekday())
