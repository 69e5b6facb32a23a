"""Logs, a shard for each file: normalised, masked, and merged into counts."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from querycrux.base.batching import batched
from querycrux.base.errors import DataError
from querycrux.base.workers import Workers
from querycrux.readers.files import UTF_8, Tally
from querycrux.readers.logs import day_of, read_log
from querycrux.text.codes import NO_CODES, Codes
from querycrux.text.normalize import normalize
from querycrux.text.privacy import mask
from querycrux.training.data.sampling import draw
from querycrux.training.data.store import CACHE, LIBRARY, cached, digest, forget_all_but, read_json, write_json

SHARDS = CACHE / "logs"
ROWS = pa.schema({"key": pa.int64(), "text": pa.string(), "click": pa.string(), "count": pa.int64(), "day": pa.int32()})
_CHUNK_ROWS, _UNMERGED_CHUNKS = 50_000, 40
os.environ.setdefault("ACERO_ALIGNMENT_HANDLING", "reallocate")  # or Arrow warns of each table that Dask sends back


def clean(text: str, codes: Codes = NO_CODES) -> str:
    return mask(" ".join(normalize(text).split()), codes)


def catalogue_codes(products: pa.Table) -> Codes:
    """The long numbers in the products' ids, barcodes, titles and attributes."""
    columns = [products["id"], products["title"], pc.struct_field(pc.list_flatten(products["attributes"]), "cell")]
    columns.append(pc.list_flatten(products["codes"]))
    long = (column.filter(pc.match_substring_regex(column, r"(\pN[^\pN\pL]*){7}")) for column in columns)
    return Codes.of(text for column in long for text in column.unique().to_pylist())


def query_key(normalized: str) -> int:
    """The same for every spelling of a query. It also decides the query's place in the training sample."""
    return draw(normalized, "sample")


def summed(rows: Sequence[pa.Table], keys: list[str]) -> pa.Table:
    """A row for each value of the keys, with the sum of the counts and the greatest of the rest."""
    table = pa.concat_tables(rows)
    ways = [(name, "sum" if name == "count" else "max") for name in table.column_names if name not in keys]
    groups = table.group_by(keys).aggregate(ways).rename_columns({f"{name}_{way}": name for name, way in ways})
    return groups.select(table.column_names)


def merged(rows: Sequence[pa.Table], keys: list[str]) -> pa.Table:
    """`summed`, in an order that repeats."""
    return summed(rows, keys).sort_by([(key, "ascending") for key in keys]).combine_chunks()


def write_traffic(
    files: Sequence[Path],
    columns: Mapping[str, str],
    held_out: Collection[str],
    folder: Path,
    codes: Codes = NO_CODES,
    encoding: str = UTF_8,
) -> dict[Path, Tally]:
    """Each file's rows stay apart, so that a new data version stores only the new files' shards."""
    reading = digest(*(LIBRARY / part for part in ("readers", "text", "training/data")), codes.keys.tobytes(), encoding)
    shards = {file: SHARDS / digest(reading, columns, file.suffixes, day_of(file.name), file) for file in files}
    _read_new({file: shard for file, shard in shards.items() if not shard.exists()}, columns, codes, encoding)
    forget_all_but(SHARDS, shards.values())
    folder.mkdir(exist_ok=True)
    keys, tallies = sorted(map(query_key, held_out)), {}
    name = digest(keys)
    for number, (file, shard) in enumerate(shards.items()):
        kept = cached(shard / "kept" / name, partial(_keep, shard, keys))
        forget_all_but(kept.parent, [kept])
        (folder / f"{number:06}.parquet").write_bytes((kept / "rows.parquet").read_bytes())
        tallies[file] = Tally.restored(read_json(kept / "tally.json"))
    if files and not any(tally.read for tally in tallies.values()):
        raise DataError(f"{', '.join(map(str, files))}: no row holds a query: export the log again, or remove it")
    return tallies


def _read_new(shards: Mapping[Path, Path], columns: Mapping[str, str], codes: Codes, encoding: str) -> None:
    tallies = {file: Tally() for file in shards}

    def chunks() -> Iterator[tuple[Path, list[tuple]]]:
        for file, tally in tallies.items():
            for searches in batched(read_log(file, columns, tally, encoding), _CHUNK_ROWS):
                yield file, list(zip(*searches, strict=True))
            if not tally.read:
                yield file, [()] * 4

    with Workers() as workers:
        for file, done in groupby(workers.map(partial(_cleaned, codes), chunks()), lambda chunk: chunk[0]):
            tables: list[pa.Table] = []
            for _, table in done:
                tables.append(table)
                if len(tables) > _UNMERGED_CHUNKS:
                    tables = [merged(tables, ["key", "click"])]
            cached(shards[file], partial(_write, merged(tables, ["key", "click"]), vars(tallies[file])))


def _cleaned(codes: Codes, chunk: tuple[Path, list[tuple]]) -> tuple[Path, pa.Table]:
    file, (queries, counts, days, clicks) = chunk
    cleaned = {text: clean(text, codes) for text in {*queries, *clicks}}
    keys = {query: query_key(cleaned[query]) for query in set(queries)}
    columns = [keys[q] for q in queries], [cleaned[q] for q in queries], [cleaned[c] for c in clicks], counts, days
    return file, pa.table(list(columns), schema=ROWS).filter(pc.field("text") != "")


def _keep(shard: Path, held_out: list[int], folder: Path) -> None:
    rows, tally = pq.read_table(shard / "rows.parquet"), read_json(shard / "tally.json")
    kept = rows.filter(~pc.field("key").isin(pa.array(held_out, pa.int64()))).combine_chunks()
    tally["skipped"] = Counter(tally["skipped"]) + Counter({"a held-out query": len(rows) - len(kept)})
    _write(kept, tally, folder)


def _write(rows: pa.Table, tally: Mapping[str, object], folder: Path) -> None:
    pq.write_table(rows, folder / "rows.parquet", use_dictionary=["click", "count", "day"])
    write_json(folder / "tally.json", tally)
