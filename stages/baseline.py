from pathlib import Path

from querycrux.catalog.terms import Lexicon
from querycrux.papers import baselines
from querycrux.stages import OUT, read_domain, run
from querycrux.training.data.store import read_examples, write_json
from querycrux.training.params import Params


def baseline(params: Params, out: Path) -> None:
    rows = read_examples(OUT / "ingest/test.parquet")
    answers: baselines.Answers = {}
    status = "not needed"
    if rows and read_domain().is_shop:
        protocols = baselines.candidates_by_protocol(rows, Lexicon.load(OUT / "match"))
        answers, status = baselines.by_position(protocols), "switched off"
        if params.baseline.enabled:
            try:
                parser = baselines.load_parser(params.language, params.baseline.parser)
                answers |= baselines.by_dependency(parser, [row.text for row in rows], protocols)
                status = "available"
            except Exception as error:  # whatever keeps the parser away, it must not stop a retrain
                status = "unavailable"
                print(f"The dependency baseline is unavailable: {error!r}. Point baseline.parser at a spaCy model.")
    write_json(out / "answers.json", {"dependency_baseline": status, "answers": answers})


if __name__ == "__main__":
    run(baseline)
