"""The training sample of the logs. The totals that it is drawn from are kept, so a new log costs only its own rows."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import feather

from querycrux.base.batching import batched
from querycrux.training.data.sampling import spread
from querycrux.training.data.store import CACHE, cached, digest, forget_all_but, read_json, write_json
from querycrux.training.data.traffic import ROWS, merged
from querycrux.training.params import Match

TOTALS = CACHE / "totals"
_COUNTS, _TEXTS = ["key", "count", "day"], ["key", "text"]
_SHARDS_AT_ONCE = 200


def sample_logs(shards: Sequence[Path], params: Match) -> pa.Table:
    """Drawn without replacement, by traffic and recency. Any prefix of the result is a fair sample too."""
    names = [digest(Path(__file__)), *map(digest, shards)]
    done, totals, texts = _resumed(names)
    for some in batched(shards[done:], _SHARDS_AT_ONCE):
        totals = _added(totals, merged([pq.read_table(some, columns=_COUNTS)], ["key"]))
    drawn = totals.take(_draw(totals, params))
    # Only the drawn queries' texts are kept, so memory grows with the distinct queries by a few numbers each.
    newer, older = ((pq.ParquetFile(s).read(_TEXTS) for s in part[::-1]) for part in (shards[done:], shards[:done]))
    texts = _texts_of(drawn["key"].to_numpy(), chain(newer, [texts], older))

    def keep(folder: Path) -> None:
        write_json(folder / "shards.json", names)
        feather.write_feather(totals, folder / "totals.arrow", "uncompressed")
        feather.write_feather(texts, folder / "texts.arrow", "uncompressed")

    forget_all_but(TOTALS, [cached(TOTALS / digest(names), keep)])
    return drawn.set_column(0, "text", texts["text"])


def _resumed(names: list[str]) -> tuple[int, pa.Table, pa.Table]:
    """How many of the first shards the last run summed, their totals, and the texts that it drew."""
    for listing in TOTALS.glob("*/shards.json"):
        if not listing.parent.suffix and (summed := read_json(listing)) == names[: len(summed)]:
            totals, texts = (feather.read_table(listing.with_name(f"{name}.arrow")) for name in ("totals", "texts"))
            return len(summed) - 1, totals, texts
    return 0, ROWS.empty_table().select(_COUNTS), ROWS.empty_table().select(_TEXTS)


def _found(keys: np.ndarray, ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's place among the ordered ones, and whether it is there."""
    places = ordered.searchsorted(keys)
    return places, (places < len(ordered)) & (np.append(ordered, 0)[places] == keys)


def _added(totals: pa.Table, more: pa.Table) -> pa.Table:
    """Both are in the order of their keys, and so is the sum."""
    keys, counts, days = (column.to_numpy().copy() for column in totals.columns)
    new_keys, new_counts, new_days = (column.to_numpy() for column in more.columns)
    places, is_old = _found(new_keys, keys)
    counts[places[is_old]] += new_counts[is_old]
    np.maximum.at(days, places[is_old], new_days[is_old])
    pairs = (keys, new_keys), (counts, new_counts), (days, new_days)
    return pa.table([np.insert(old, places[~is_old], new[~is_old]) for old, new in pairs], _COUNTS)


def _draw(totals: pa.Table, params: Match) -> np.ndarray:
    """The drawn rows, in the order drawn."""
    keys, counts, days = (column.to_numpy() for column in totals.columns)
    ages = np.where(days > 0, days.max(initial=0) - days, 0)
    places = np.log(-np.log(spread(keys))) - 0.5 * np.log(counts) + np.log(2) * ages / params.half_life_days
    last = np.partition(places, params.sample)[params.sample] if params.sample < len(places) else np.inf
    near = np.flatnonzero(places <= last)
    return near[np.argsort(places[near], kind="stable")[: params.sample]]


def _texts_of(keys: np.ndarray, tables: Iterable[pa.Table]) -> pa.Table:
    """Each key's text in the first table that has it. No more tables are read than that takes."""
    missing, parts, rest = np.sort(keys), [ROWS.empty_table().select(_TEXTS)], iter(tables)
    while len(missing):
        table = next(rest)
        places, is_wanted = _found(table["key"].to_numpy(), missing)
        met, first = np.unique(places[is_wanted], return_index=True)
        parts.append(table.take(np.flatnonzero(is_wanted)[first]))
        missing = np.delete(missing, met)
    found = pa.concat_tables(parts).sort_by("key")
    return found.take(found["key"].to_numpy().searchsorted(keys)).combine_chunks()
