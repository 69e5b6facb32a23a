"""The commands that serve a search engine."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
