from pathlib import Path

from querycrux.stages import OUT, read_domain, run
from querycrux.training.data.store import read_examples
from querycrux.training.numbers.fitting import train_numbers
from querycrux.training.params import Params


def numbers(params: Params, out: Path) -> None:
    if read_domain().is_shop:
        train_numbers(params.language, out, read_examples(OUT / "ingest/priced.parquet"))


if __name__ == "__main__":
    run(numbers)
