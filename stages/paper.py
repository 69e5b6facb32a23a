from pathlib import Path

from querycrux.base.errors import DataError
from querycrux.catalog.terms import Lexicon
from querycrux.evaluation.scoring import share
from querycrux.papers.baselines import candidates_by_protocol
from querycrux.stages import OUT, read_domain, read_texts, run
from querycrux.training.data.sampling import stable_random
from querycrux.training.data.store import read_examples, write_json
from querycrux.training.params import Params


def paper(params: Params, out: Path) -> None:
    settings, found = params.paper, {"answers": {}, "corrupted_terms": {}, "test_pairs": [], "trained_on": 0}
    if settings.enabled and read_domain().is_shop:
        found = compare(params)
    write_json(out / "answers.json", found)


def compare(params: Params) -> dict:
    import torch  # slow to import, and seldom needed

    from querycrux.papers.central_intention import PaperModel, single_term_pairs
    from querycrux.training.data.embeddings import Segmenter, train_vectors

    settings, lexicon, segment = params.paper, Lexicon.load(OUT / "match"), Segmenter(params.language)
    texts, rows = read_texts("match/traffic", "ingest/corpus"), read_examples(OUT / "ingest/test.parquet")
    pairs = single_term_pairs(texts, lexicon, segment, settings, params.seed)
    held_out = {pair.text for pair in pairs if stable_random(pair.text, "paper") < 0.1}
    train = [pair for pair in pairs if pair.text not in held_out][: settings.queries]
    used = {pair.text for pair in train}
    test = [pair._replace(corrupted=pair.corrupted[:1]) for pair in pairs if pair.text not in used][
        : settings.queries // 5
    ]
    if not train or not test:
        raise DataError("too few long queries with one product for the paper's model: lower paper.least_words")
    vectors = settings.attention and train_vectors([segment(text) for text in texts], settings.embed, params.seed)
    protocols, answers, corrupted = candidates_by_protocol(rows, lexicon), {}, {}
    for attends in settings.attention:
        torch.manual_seed(params.seed)
        name, model = "paper" if attends else "paper_no_attention", PaperModel(vectors, segment, settings, attends)
        model.fit(train, params.seed)
        corrupted[name] = share([true > false for true, false in model.scores(test)])
        answers[name] = {protocol: model.choose([row.text for row in rows], by) for protocol, by in protocols.items()}
    return {"answers": answers, "corrupted_terms": corrupted, "test_pairs": test, "trained_on": len(train)}


if __name__ == "__main__":
    run(paper)
