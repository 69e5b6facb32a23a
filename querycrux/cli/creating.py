"""The command that makes a project."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from querycrux.cli.options import Columns, Encoding, named, training_extra

Starter = StrEnum("Starter", ["shop_zh", "shop_en", "hotel_zh"])
Language = StrEnum("Language", ["zh", "en"])


def init(
    project: Annotated[Path, Argument(metavar="DIR", help="A new folder.")],
    starter: Annotated[Starter | None, Option(help="By default the shop in the language of your files.")] = None,
    language: Annotated[Language | None, Option(help="Start an empty domain, with no starter.")] = None,
    logs: Annotated[list[Path], Option(help="Search logs or reports.")] = [],
    lexicon: Annotated[list[Path], Option(help="Products, a table of term,label,value, or a taxonomy.")] = [],
    catalog: Annotated[list[Path], Option(help="A product export.")] = [],
    corpus: Annotated[list[Path], Option(help="More text for word2vec.")] = [],
    labelled: Annotated[list[Path], Option(help="Labelled rows to learn from.")] = [],
    test: Annotated[list[Path], Option(help="Labelled rows to be judged on.")] = [],
    columns: Columns = [],
    encoding: Encoding = "utf-8",
) -> None:
    """Make a project from a starter and your own files. Each file option takes a file or a folder, and may repeat."""
    if starter and language and not starter.endswith(language):
        raise BadParameter(f"the starter {starter} is not in the language {language}: give only one of the two")
    with training_extra():
        import dvc  # noqa: F401  (it is run as a program, which would fail with the project half made)

        from querycrux.project.create import create
    inputs = {
        "logs": logs,
        "lexicon": lexicon,
        "catalog": catalog,
        "corpus": corpus,
        "labelled": labelled,
        "test": test,
    }
    create(project, starter or (language and f"blank_{language}"), inputs, named(columns), encoding)
    print(f"Next: querycrux train {project}")


COMMANDS = [init]
