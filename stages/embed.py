from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from querycrux.stages import OUT, read_texts, run
from querycrux.training.data import embeddings, word_classes
from querycrux.training.data.store import read_terms, write_vectors
from querycrux.training.params import Params
from querycrux.training.teachers.pieces import pretrained_vectors

COMMON_WORDS = 25_000


def embed(params: Params, out: Path) -> None:
    texts = read_texts("ingest/corpus", "ingest/train", "match/traffic")
    texts = np.random.default_rng(params.seed).permutation(np.array(texts, object)).tolist()
    segment = embeddings.Segmenter(params.language, (term.text for term in read_terms(OUT / "ingest/terms.parquet")))
    synonyms = pq.read_table(OUT / "ingest/synonyms.parquet")["words"].to_pylist()
    counts, words, vectors = embeddings.embed(texts, segment, synonyms, params.embed, params.seed)
    labelled = (word for text in read_texts("ingest/train") for word in segment(text))
    classes = word_classes.vector_classes(words, vectors, labelled, params.embed, params.seed)
    # In Chinese the encoder's pieces measured no better than word2vec alone.
    encoder = params.catalog.encoder if params.language == "en" else None
    if pretrained := pretrained_vectors([*words, *(word for word, _ in counts.most_common(COMMON_WORDS))], encoder):
        words, meanings = pretrained
        classes |= word_classes.meaning_classes(meanings, params.seed)
        vectors = np.hstack([np.pad(vectors, ((0, len(words) - len(vectors)), (0, 0))), meanings])
    brown_paths = dict(zip(*pq.read_table(OUT / "ingest/clusters.parquet").to_pydict().values(), strict=True))
    word_classes.build_vocabulary(words, classes, counts, segment.dictionary, brown_paths, params.embed).save(out)
    write_vectors(out / "vectors.parquet", words, vectors)


if __name__ == "__main__":
    run(embed)
