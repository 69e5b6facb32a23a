from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from querycrux.stages import run
from querycrux.training import ingest as inputs
from querycrux.training.params import Params
from querycrux.training.store import write_examples, write_json, write_terms


def ingest(params: Params, out: Path) -> None:
    found = inputs.ingest(Path("data"), params)
    write_json(out / "domain.json", found.domain._asdict())
    write_terms(out / "terms.parquet", found.terms)
    for split in ("train", "dev", "test"):
        write_examples(out / f"{split}.parquet", getattr(found, split))
    pq.write_table(found.logs, out / "logs.parquet")
    pq.write_table(found.clicks, out / "clicks.parquet")
    pq.write_table(pa.table({"text": pa.array(found.corpus, pa.string())}), out / "corpus.parquet")
    write_json(out / "files.json", {file.as_posix(): vars(tally) for file, tally in found.tallies.items()})
    for file, tally in found.tallies.items():
        print(f"{file}: {tally}")


if __name__ == "__main__":
    run(ingest)
