from pathlib import Path

from querycrux.evaluation import methods as evaluation
from querycrux.evaluation.diagnosis import diagnose
from querycrux.evaluation.scoring import share
from querycrux.model import load
from querycrux.stages import OUT, run
from querycrux.training.data.store import read_examples, read_json, write_json
from querycrux.training.params import Params


def evaluate(params: Params, out: Path) -> None:
    model, rows = load(OUT / "package"), read_examples(OUT / "ingest/test.parquet")
    baseline, paper = read_json(OUT / "baseline/answers.json"), read_json(OUT / "paper/answers.json")
    teacher = read_examples(OUT / "teach/test_answers.parquet")
    scores = evaluation.evaluate(model, rows, baseline["answers"] | paper["answers"], teacher)
    corrupted = paper["corrupted_terms"]
    if paper["test_pairs"]:
        corrupted[evaluation.OURS] = share(evaluation.corrupted_term_hits(model, paper["test_pairs"]))
    status = {"dependency_baseline": baseline["dependency_baseline"]}
    write_json(out / "scores.json", {"files": scores, "corrupted_terms": corrupted} | status)
    write_json(out / "diagnosis.json", diagnose(model, rows, read_examples(OUT / "ingest/train.parquet")))
    write_json(out / "metrics.json", evaluation.headline(scores) | status)
    write_json(out / "by_products.json", evaluation.by_products(scores))


if __name__ == "__main__":
    run(evaluate)
