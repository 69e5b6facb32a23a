from pathlib import Path

import pyarrow.parquet as pq

from querycrux.evaluation import suggestions
from querycrux.model import load
from querycrux.stages import OUT, run
from querycrux.text.normalize import MAX_QUERY_LENGTH
from querycrux.training.params import Params


def suggest(params: Params, out: Path) -> None:
    model, traffic = load(OUT / "package"), pq.read_table(OUT / "match/traffic.parquet")
    results = model.parse_many(text[:MAX_QUERY_LENGTH] for text in traffic["text"].to_pylist())
    found = suggestions.suggest(results, traffic["count"].to_pylist(), model.lexicon.terms)
    suggestions.write_csv(out / "lexicon.csv", suggestions.Suggestion._fields, found)


if __name__ == "__main__":
    run(suggest)
