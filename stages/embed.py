from pathlib import Path

import numpy as np

from querycrux.stages import OUT, read_texts, run
from querycrux.training import embeddings
from querycrux.training.params import Params
from querycrux.training.store import read_terms, write_vectors


def embed(params: Params, out: Path) -> None:
    texts = read_texts("ingest/corpus", "ingest/train", "match/traffic")
    texts = np.random.default_rng(params.seed).permutation(np.array(texts, object)).tolist()
    segment = embeddings.Segmenter(params.language, (term.text for term in read_terms(OUT / "ingest/terms.parquet")))
    vocabulary, words, vectors = embeddings.embed(texts, segment, params.embed, params.seed)
    vocabulary.save(out)
    write_vectors(out / "vectors.parquet", words, vectors)


if __name__ == "__main__":
    run(embed)
