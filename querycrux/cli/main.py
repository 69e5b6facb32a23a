"""The entry point."""

import atexit
import gc
import sys

import typer

from querycrux.base.errors import QuerycruxError
from querycrux.cli import creating, parsing, searching, serving, training, upgrading

app = typer.Typer(
    help="Find what a shopper's query asks for.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (creating, training, parsing, searching, serving, upgrading):
    for command in group.COMMANDS:
        app.command()(command)


def main() -> None:
    # Looking for cycles among Numba's objects, at the start and at exit, would cost a fifth of a cold `parse`.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (QuerycruxError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))
