"""One thin module per DVC stage: read, call the library, write."""

import gc
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow.parquet as pq

from querycrux.base.errors import QuerycruxError
from querycrux.base.examples import Domain
from querycrux.training.data.store import NOT_NEEDED, read_json
from querycrux.training.params import Params, load_params

OUT = Path("out")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # spinning threads are several times slower beside other work


def read_domain() -> Domain:
    return Domain(**read_json(OUT / "ingest/domain.json"))


def read_texts(*tables: str) -> list[str]:
    return [text for name in tables for text in pq.read_table(OUT / f"{name}.parquet")["text"].to_pylist()]


def run(stage: Callable[[Params, Path], None]) -> None:
    """Call a stage with the checked params and its own output folder."""
    folder, started = OUT / stage.__name__, time.monotonic()
    gc.set_threshold(100_000)  # rows are many and hold no cycles, so looking for them is wasted
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stage(load_params(), folder)
        if not any(folder.iterdir()):  # DVC has no conditions, and warns of an empty output
            (folder / NOT_NEEDED).write_text("This domain does without this stage.\n")
    except (QuerycruxError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"{stage.__name__} took {time.monotonic() - started:.0f} s")
