"""The evidence behind an answer: each candidate's scores, and where its attention fell."""

from typing import Any

import numpy as np

from querycrux.intent.decision import IS_CENTRAL, choose_centrals
from querycrux.model import Model
from querycrux.roles import PRODUCT
from querycrux.text.normalize import normalize, original_range, origins


def explain(model: Model, query: str) -> dict[str, Any]:
    """`tokens` are offsets in the query, and a candidate's `attention` has a weight for each of them."""
    proposals, offsets = model.tagger.propose([normalize(query)]), origins(query)
    tokens, spans = proposals.batch.tokens, proposals.spans
    ranges = [original_range(offsets, start, end) if offsets else (start, end) for start, end in tokens.ranges(0)]
    candidates = [
        {"text": query[ranges[first][0] : ranges[after - 1][1]], "label": model.labels[label], "crf": round(chance, 3)}
        for (_, first, after, label), chance in zip(spans.tolist(), proposals.probabilities.tolist(), strict=True)
    ]
    if model.network and candidates:
        attention = np.zeros((len(spans) + 1, len(ranges)), np.float32)
        logits, product = model.judge(proposals, attention), model.labels.index(PRODUCT)
        evidence = tokens.table, spans, proposals.probabilities, logits, product, model.calibration[IS_CENTRAL]
        for candidate, share, weights in zip(
            candidates, choose_centrals(*evidence)[2].tolist(), attention, strict=False
        ):
            candidate |= {
                "central": round(share, 3),
                "attention": (weights / weights.sum()).astype(float).round(3).tolist(),
            }
    return {"tokens": ranges, "candidates": candidates}
