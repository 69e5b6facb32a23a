"""Errors that a user can mend. Each message names the cause and the remedy."""


class QuerycruxError(Exception):
    exit_code = 1


class DataError(QuerycruxError):
    """An input file cannot be used."""


class ParamsError(QuerycruxError):
    """A setting is missing, unknown or out of range."""


class ModelError(QuerycruxError):
    """A model folder cannot be opened."""


class QueryError(QuerycruxError, ValueError):
    """A query is refused."""


class StageError(QuerycruxError):
    """A pipeline stage failed, so nothing was published."""


class GateError(QuerycruxError):
    """The candidate is worse than the current model, so it was not published."""

    exit_code = 3


class BusyError(QuerycruxError):
    """Another retrain holds the project."""

    exit_code = 4
