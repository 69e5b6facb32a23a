"""Units of measure, by the names that Pint gives them, and the symbols that every language shares."""

from collections.abc import Mapping
from typing import NamedTuple


class Unit(NamedTuple):
    name: str
    factor: float = 1  # for a unit that Pint lacks: a 斤 is half a kilogram
    rival: str | None = None  # what else it can stand for


_IN_BASE: dict[str, dict[str, float]] = {
    "meter": {
        "millimeter": 0.001, "centimeter": 0.01, "kilometer": 1000,
        "inch": 0.0254, "foot": 0.3048, "yard": 0.9144, "mile": 1609.344,
    },
    "meter ** 2": {"square_foot": 0.09290304},
    "liter": {
        "milliliter": 0.001, "fluid_ounce": 0.0295735296, "pint": 0.473176473, "quart": 0.946352946,
        "gallon": 3.785411784, "cubic_foot": 28.316846592,
    },
    "kilogram": {
        "milligram": 1e-6, "gram": 0.001, "metric_ton": 1000, "ounce": 0.028349523125, "pound": 0.45359237,
        "ton": 907.18474,
    },
    "gigabyte": {"megabyte": 0.001, "terabyte": 1000},
    "watt": {"kilowatt": 1000, "horsepower": 745.699872},
    "watt_hour": {"british_thermal_unit": 0.293071111},
    "ampere_hour": {"milliampere_hour": 0.001},
    "hertz": {"megahertz": 1e6, "gigahertz": 1e9},
    "pascal": {"kilopascal": 1000, "pound_force_per_square_inch": 6894.757293},
    **{name: {} for name in ("volt", "ampere", "lumen", "hour", "decibel", "revolutions_per_minute")},
}  # fmt: skip
SIZES = {name: (base, size) for base, sizes in _IN_BASE.items() for name, size in {base: 1, **sizes}.items()}


def in_base(name: str, value: float) -> tuple[str, float]:
    """The same measure in the one unit that all of its kind are compared in."""
    base, size = SIZES[name]
    return base, round(value * size, 9)


def units_from(spellings: Mapping[str, str]) -> dict[str, Unit]:
    """From each unit's spellings, parted by commas, to the unit of each spelling."""
    return {written: Unit(name) for name, listed in spellings.items() for written in listed.split(",")}


SYMBOLS = units_from({
    "millimeter": "mm", "centimeter": "cm", "meter": "m", "kilometer": "km", "inch": "inch,in,\",'',′′", "foot": "ft",
    "meter ** 2": "m2", "milliliter": "ml", "liter": "l", "milligram": "mg", "kilogram": "kg", "ounce": "oz",
    "pound": "lb,lbs", "megabyte": "mb", "gigabyte": "gb", "terabyte": "tb", "watt": "w", "kilowatt": "kw",
    "horsepower": "hp", "watt_hour": "wh", "ampere_hour": "ah", "milliampere_hour": "mah", "hertz": "hz",
    "megahertz": "mhz", "gigahertz": "ghz", "pascal": "pa", "kilopascal": "kpa", "pound_force_per_square_inch": "psi",
    "volt": "v", "ampere": "a", "lumen": "lm", "decibel": "db", "revolutions_per_minute": "rpm",
}) | {"g": Unit("gram", rival="gigabyte")}  # fmt: skip
