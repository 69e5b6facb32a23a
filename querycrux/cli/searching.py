"""The commands that serve a search engine."""

import json
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from querycrux.base.batching import batched
from querycrux.base.workers import Workers
from querycrux.cli.options import CURRENT, Columns, ModelFolder, Scheduler, named, writing
from querycrux.model import Model, load
from querycrux.readers.catalog import Product, read_catalog
from querycrux.readers.files import Tally, files_under
from querycrux.search.describe import describe_products, description_mapping

SHARD_PRODUCTS = 5000
FieldNames = Annotated[
    list[str], Option("--field", metavar="KEY=NAME", help="A field of the index: text=title, brand=vendor. Repeat it.")
]


def field_map(pairs: list[str]) -> dict[str, Any]:
    """`fields` from options such as text=title, text=body, brand=vendor and measures.inch=screen."""
    fields: dict[str, Any] = {"text": []}
    for pair in pairs:
        key, _, name = pair.partition("=")
        if not (key and name):
            raise BadParameter(f"write --field as KEY=NAME, such as text=title, and not {pair!r}")
        if key == "text":
            fields[key] += name.split(",")
        elif key.startswith("measures."):
            fields.setdefault("measures", {})[key.removeprefix("measures.")] = name
        else:
            fields[key] = name
    return fields | {"text": fields["text"] or ["title"]}


def describe(
    catalog: Annotated[
        Path | None, Argument(exists=True, help="A catalogue's file or folder.", show_default=False)
    ] = None,
    model: ModelFolder = CURRENT,
    output: Annotated[Path | None, Option(dir_okay=False, help="Write JSON Lines here.")] = None,
    mapping: Annotated[bool, Option("--mapping", help="Print the mapping of the field for descriptions.")] = False,
    columns: Columns = [],
    scheduler: Scheduler = None,
) -> None:
    """Describe each product of a catalogue, as JSON Lines to index beside it."""
    if mapping == bool(catalog):
        raise BadParameter("give either a catalogue or --mapping")
    if not catalog:
        print(json.dumps(description_mapping()))
        return
    files, opened, headers = files_under(catalog), load(model), named(columns)
    if output and output.resolve() in map(Path.resolve, files):
        raise BadParameter("--output would overwrite the catalogue: name another file")
    products = (product for file in files for product in read_catalog(file, headers, Tally()) if product.title)
    with Workers() as workers, writing(output) as stream:
        stream.writelines(workers.map(partial(_described_lines, opened), batched(products, SHARD_PRODUCTS)))


def _described_lines(model: Model, products: list[Product]) -> str:
    return "".join(
        json.dumps({"id": product.id or None, "title": product.title, "description": found}, ensure_ascii=False) + "\n"
        for product, found in zip(products, describe_products(model, products), strict=True)
    )


def compare(
    url: Annotated[str, Argument(help="The index or Solr core, such as http://localhost:9200/products.")],
    judgements: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="query, id and gain, or Quepid's export.")
    ] = None,
    clicks: Annotated[Path | None, Option(exists=True, help="A file or folder of logs with clicks.")] = None,
    fields: FieldNames = [],
    model: ModelFolder = CURRENT,
    engine: Annotated[
        str | None, Option(help="elasticsearch, opensearch or solr, if the address doesn't tell.")
    ] = None,
    most: Annotated[int, Option(min=1, help="The most queries to search for.")] = 5000,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    columns: Columns = [],
) -> None:
    """Search your own index with and without querycrux, and score both."""
    from querycrux.evaluation import ranking_comparison as comparison
    from querycrux.evaluation.ranking_judgements import read_judgements
    from querycrux.search.client import Engine

    if judgements and not clicks:
        judged = read_judgements(judgements, named(columns))
    elif clicks and not judgements:
        judged = comparison.read_clicks(files_under(clicks), named(columns))
    else:
        raise BadParameter("give either --judgements or --clicks")
    client = Engine(url, field_map(fields), engine)
    report = comparison.summary(comparison.compare(load(model), client, dict(islice(judged.items(), most))))
    if as_json:
        print(json.dumps(report, ensure_ascii=False))
    else:
        _show(report, bool(clicks))


def _show(report: dict[str, Any], is_from_clicks: bool) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console, figures = Console(), Table("", "plain", "querycrux", "change", caption="95% intervals are in brackets")
    for name, key in (("NDCG@10", "ndcg"), ("Empty pages", "empty_pages")):
        figures.add_row(
            name, *("{value:.3f}\n({low:.3f} to {high:.3f})".format(**cell) for cell in report[key].values())
        )
    console.print(figures)
    for name, key in (("Gained most", "gained_most"), ("Lost most", "lost_most")):
        movers = Table(name, "plain", "querycrux")
        for row in report[key]:
            query = "".join(character if character.isprintable() else " " for character in row["query"])
            movers.add_row(Text(query), f"{row['plain']:.3f}", f"{row['querycrux']:.3f}")
        if report[key]:
            console.print(movers)
    change = report["ndcg"]["change"]
    verdict = "better" if change["low"] > 0 else "worse" if change["high"] < 0 else "not clearly better or worse"
    print(f"Of {report['queries']:,} queries, {report['better']:,} got better and {report['worse']:,} worse.")
    print(f"On the whole, querycrux ranks {verdict}.")
    if is_from_clicks:
        print("Shoppers could click only what they were shown, so clicks favour the search that logged them.")


COMMANDS = [describe, compare]
