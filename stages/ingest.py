from pathlib import Path

import pyarrow.parquet as pq

from querycrux.stages import run
from querycrux.training.data import ingest as inputs
from querycrux.training.data.store import write_examples, write_json, write_terms
from querycrux.training.params import Params


def ingest(params: Params, out: Path) -> None:
    found = inputs.ingest(Path("data"), params, out / "logs")
    write_json(out / "domain.json", found.domain._asdict())
    write_terms(out / "terms.parquet", found.terms)
    write_terms(out / "taxonomy.parquet", found.taxonomy)
    for name in ("priced", "train", "dev", "test", "parts_of_speech"):
        write_examples(out / f"{name}.parquet", getattr(found, name))
    for name, table in found.tables.items():
        pq.write_table(table, out / f"{name}.parquet")
    found.codes.save(out)
    write_json(out / "files.json", {file.as_posix(): vars(tally) for file, tally in found.tallies.items()})
    for file, tally in found.tallies.items():
        print(f"{file}: {tally}")


if __name__ == "__main__":
    run(ingest)
