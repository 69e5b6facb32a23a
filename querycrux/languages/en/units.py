"""Money and measures as English writes them."""

from querycrux.languages.units import SYMBOLS, units_from

CODES = [
    "usd", "gbp", "eur", "cad", "aud", "nzd", "sgd", "hkd", "inr", "rs", "jpy", "cny", "rmb", "chf", "sek", "nok",
    "dkk", "pln", "zar", "aed", "php", "myr", "mxn", "brl", "pkr", "ngn",
]  # fmt: skip
SIGNS = "$£€¥₹₱₩"
_NAMES = ["dollar", "buck", "euro", "rupee", "peso", "franc", "dirham"]
_CENTS = ["cent", "cents", "pence", "¢"]
CURRENCIES = frozenset([
    *CODES, *SIGNS, *_CENTS, *_NAMES, *(f"{name}s" for name in _NAMES), "quid", "yen", "yuan", "rand", "naira",
    *(f"{country} dollars" for country in ("us", "canadian", "australian")), "pounds sterling", "ringgit",
])  # fmt: skip
COINS: dict[str, float] = dict.fromkeys([*CURRENCIES, "pound", "pounds"], 1) | dict.fromkeys([*_CENTS, "p"], 0.01)
UNITS = {
    **SYMBOLS,
    **units_from({
        "millimeter": "millimeter,millimeters,millimetre,millimetres",
        "centimeter": "centimeter,centimeters,centimetre,centimetres",
        "meter": "meter,meters,metre,metres", "kilometer": "kilometers,kilometres", "mile": "mile,miles",
        "inch": "inches", "foot": "foot,feet,',′", "yard": "yard,yards,yd,yds",
        "square_foot": "sq ft,sq. ft,sq.ft,sqft,square foot,square feet",
        "meter ** 2": "sqm,sq m,square meters,square metres",
        "cubic_foot": "cu ft,cu. ft,cu.ft,cuft,cubic foot,cubic feet,cubic ft",
        "milliliter": "milliliter,milliliters,millilitre,millilitres", "liter": "liter,liters,litre,litres,ltr",
        "fluid_ounce": "fl oz,fl. oz,fl.oz,floz,fl ounce,fluid ounce,fluid ounces,fluid oz",
        "pint": "pint,pints", "quart": "quart,quarts,qt", "gallon": "gallon,gallons,gal",
        "milligram": "milligram,milligrams", "gram": "gram,grams,gm", "kilogram": "kilogram,kilograms,kilo,kilos,kgs",
        "ounce": "ounce,ounces", "pound": "pound,pounds", "ton": "ton,tons", "metric_ton": "tonne,tonnes",
        "megabyte": "megabyte,megabytes", "gigabyte": "gigabyte,gigabytes,gig,gigs", "terabyte": "terabyte,terabytes",
        "watt": "watt,watts", "kilowatt": "kilowatt,kilowatts", "horsepower": "horsepower", "volt": "volt,volts",
        "british_thermal_unit": "btu,btus", "ampere": "amp,amps,ampere,amperes", "ampere_hour": "amp hour,amp hours",
        "hertz": "hertz", "lumen": "lumen,lumens", "hour": "hour,hours,hr,hrs", "decibel": "decibel,decibels",
    }),
}  # fmt: skip
