"""Logs, a shard for each file: normalised, masked, and merged into counts."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from querycrux.batching import batched
from querycrux.errors import DataError
from querycrux.readers.files import Tally
from querycrux.readers.logs import day_of, read_log
from querycrux.text.normalize import normalize, squeeze
from querycrux.text.privacy import mask
from querycrux.training.store import CACHE, LIBRARY, cached, digest, forget_all_but, read_json, write_json

SHARDS = CACHE / "logs"
_ROWS = pa.schema(
    {"key": pa.string(), "text": pa.string(), "click": pa.string(), "count": pa.int64(), "day": pa.int32()}
)


def clean(text: str) -> str:
    return mask(" ".join(normalize(text).split()))


def read_traffic(
    files: Sequence[Path], columns: Mapping[str, str], held_out: Collection[str]
) -> tuple[pa.Table, pa.Table, dict[Path, Tally]]:
    """The distinct queries with their counts and last day, the clicks, and what became of each file's rows."""
    code = digest(LIBRARY / "readers", LIBRARY / "text", Path(__file__))
    tables, tallies, shards = [_ROWS.empty_table()], {}, []
    for file in files:
        name = digest(code, columns, file.suffixes, day_of(file.name), file)
        shards.append(cached(SHARDS / name, partial(_write_shard, file, columns)))
        table, tally = pq.read_table(shards[-1] / "rows.parquet"), read_json(shards[-1] / "tally.json")
        tallies[file] = Tally(tally["read"], Counter(tally["skipped"]), tally["first_rows"])
        leaked = pc.is_in(table["key"], pa.array(held_out, pa.string()))
        tallies[file].skipped += Counter({"a held-out query": pc.sum(leaked).as_py() or 0})
        tables.append(table.filter(pc.invert(leaked)))
    forget_all_but(SHARDS, shards)
    if files and not any(tally.read for tally in tallies.values()):
        raise DataError(f"{', '.join(map(str, files))}: no row holds a query: export the log again, or remove it")
    rows = pa.concat_tables(tables)
    clicks = _merged(rows.filter(pc.not_equal(rows["click"], "")), ["key", "click"])
    return _merged(rows, ["key"]).drop_columns("key"), clicks.drop_columns(["key", "day"]), tallies


def _merged(rows: pa.Table, keys: list[str]) -> pa.Table:
    merged = rows.group_by(keys).aggregate([("text", "max"), ("count", "sum"), ("day", "max")])
    merged = merged.rename_columns({"text_max": "text", "count_sum": "count", "day_max": "day"})
    return merged.sort_by([(key, "ascending") for key in keys])


def _write_shard(file: Path, columns: Mapping[str, str], folder: Path) -> None:
    tally, tables = Tally(), [_ROWS.empty_table()]
    for searches in batched(read_log(file, columns, tally), 200_000):
        queries, counts, days, clicked = zip(*searches, strict=True)
        cleaned = {text: clean(text) for text in {*queries, *clicked}}
        texts = [cleaned[query] for query in queries]
        table = pa.table([list(map(squeeze, texts)), texts, [cleaned[c] for c in clicked], counts, days], schema=_ROWS)
        tables.append(_merged(table.filter(pc.not_equal(table["key"], "")), ["key", "click"]).select(_ROWS.names))
    pq.write_table(_merged(pa.concat_tables(tables), ["key", "click"]).select(_ROWS.names), folder / "rows.parquet")
    write_json(folder / "tally.json", vars(tally))
