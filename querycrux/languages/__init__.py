"""All that knows a language, in one package for each. The model's language picks it, whatever a query's script."""

from importlib import import_module

from querycrux.languages.wording import SlotRules, Wording


def wording_of(language: str) -> Wording:
    return import_module(f"{__name__}.{language}.wording").WORDING


def slot_rules_of(language: str) -> SlotRules:
    return import_module(f"{__name__}.{language}.slots").RULES
