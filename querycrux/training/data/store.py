"""How stages hand rows to each other, and the disposable cache that saves repeating work."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import querycrux
from querycrux.base.batching import batched
from querycrux.base.examples import LOG, Example, Mark
from querycrux.catalog.terms import Term
from querycrux.readers.catalog import Product

CACHE = Path(".cache")
NOT_NEEDED = "not-needed.txt"  # all that a stage writes where a domain does without it
LIBRARY = Path(querycrux.__file__).parent

_MARKS = pa.list_(
    pa.struct(
        {"start": pa.int32(), "end": pa.int32(), "label": pa.string(), "role": pa.string(), "score": pa.float32()}
    )
)
_EXAMPLES = pa.schema(
    {
        "text": pa.string(),
        "marks": _MARKS,
        "source": pa.string(),
        "file": pa.string(),
        "unlabelled": pa.list_(pa.string()),
        "beliefs": _MARKS,
    }
)
_TERMS = pa.schema(
    {
        "text": pa.string(),
        "label": pa.string(),
        "value": pa.string(),
        "id": pa.string(),
        "own": pa.bool_(),
        "spellings": pa.list_(pa.string()),
    }
)
PRODUCTS = pa.schema(
    {
        "id": pa.string(),
        "title": pa.string(),
        "categories": pa.list_(pa.string()),
        "category_id": pa.string(),
        "price": pa.float64(),
        "attributes": pa.list_(pa.struct({"label": pa.string(), "cell": pa.string()})),
        "codes": pa.list_(pa.string()),
    }
)


def examples_table(examples: Iterable[Example]) -> pa.Table:
    rows = list(examples)
    columns = [pa.array([getattr(row, field.name) for row in rows], field.type) for field in _EXAMPLES]
    return pa.table(columns, schema=_EXAMPLES)


def log_table(texts: list[str], rows: np.ndarray, marks: list[np.ndarray]) -> pa.Table:
    """Log rows, with no Python object for each. `marks` has a column for each field, and `rows` says whose they are."""
    fields = list(_MARKS.value_type)
    flat = pa.StructArray.from_arrays(list(map(pa.array, marks, (field.type for field in fields))), fields=fields)
    table = examples_table([Example("", source=LOG)]).take(np.zeros(len(texts), int))
    marked = pa.ListArray.from_arrays(rows.searchsorted(np.arange(len(texts) + 1)), flat, _MARKS)
    return pa.table([texts, marked, *table.columns[2:]], schema=_EXAMPLES)


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    pq.write_table(examples_table(examples), path)


def read_examples(path: Path) -> list[Example]:
    def marks(records: list[dict[str, Any]]) -> tuple[Mark, ...]:
        return tuple(Mark(**record) for record in records)

    return [
        Example(text, marks(marked), source, file, tuple(unlabelled), None if beliefs is None else marks(beliefs))
        for batch in pq.ParquetFile(path).iter_batches(10_000, columns=_EXAMPLES.names)
        for text, marked, source, file, unlabelled, beliefs in zip(*batch.to_pydict().values(), strict=True)
    ]


def write_terms(path: Path, terms: Iterable[Term]) -> None:
    pq.write_table(pa.Table.from_struct_array(pa.array(list(terms), pa.struct(_TERMS))), path)


def read_terms(path: Path) -> list[Term]:
    return list(map(Term, *pq.read_table(path).to_pydict().values()))


def products_table(products: Iterable[Product]) -> pa.Table:
    chunks = (pa.array(some, pa.struct(PRODUCTS)) for some in batched(products, 50_000))
    return pa.Table.from_batches(map(pa.RecordBatch.from_struct_array, chunks), PRODUCTS)


def write_vectors(path: Path, words: list[str], vectors: np.ndarray) -> None:
    rows = pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel(), pa.float32()), vectors.shape[1])
    pq.write_table(pa.table({"word": pa.array(words, pa.string()), "vector": rows}), path)


def read_vectors(path: Path) -> tuple[list[str], np.ndarray]:
    table = pq.read_table(path)
    rows = table["vector"].combine_chunks()
    return table["word"].to_pylist(), rows.flatten().to_numpy().reshape(-1, rows.type.list_size)


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def digest(*parts: object) -> str:
    """A key for values, and for the content of files and of folders of source."""
    whole = hashlib.sha256()
    for part in parts:
        if not isinstance(part, Path):
            whole.update(repr(part).encode())
            continue
        for file in _sources(part) if part.is_dir() else [part]:
            with file.open("rb") as stream:
                whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()[:24]


def _sources(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.suffix in (".py", ".txt", ".html", ".css"))


def cached(folder: Path, build: Callable[[Path], object]) -> Path:
    """`folder`, built first if need be. A build that is cut short leaves nothing under that name."""
    if not folder.exists():
        draft = folder.with_name(folder.name + ".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        build(draft)
        draft.rename(folder)
    return folder


def forget_all_but(shelf: Path, kept: Iterable[Path]) -> None:
    for stale in set(shelf.glob("*")) - set(kept):
        shutil.rmtree(stale)
