"""The evidence behind an answer: each candidate's scores, and where its attention fell."""

from typing import Any

import numpy as np

from querycrux.attention.decision import IS_CENTRAL, choose_centrals
from querycrux.base.roles import PRODUCT
from querycrux.model import Model
from querycrux.steps.choose import Choose
from querycrux.steps.tag import Tag
from querycrux.text.normalize import normalize_aligned


def explain(model: Model, query: str) -> dict[str, Any]:
    """`tokens` are offsets in the query, and a candidate's `attention` has a weight for each of them."""
    normalized, alignments = normalize_aligned([query])
    proposals = model.step(Tag).tagger.propose(normalized)
    tokens, spans = proposals.batch.tokens, proposals.spans
    ranges = [alignments[0].original(start, end) if alignments else (start, end) for start, end in tokens.ranges(0)]
    candidates = [
        {
            "text": query[ranges[first][0] : ranges[after - 1][1]],
            "label": model.domain.labels[label],
            "crf": round(chance, 3),
        }
        for (_, first, after, label), chance in zip(spans.tolist(), proposals.probabilities.tolist(), strict=True)
    ]
    if model.domain.is_shop and candidates:
        attention = np.zeros((len(spans) + 1, len(ranges)), np.float32)
        logits, product = model.step(Choose).judge(proposals, attention), model.domain.labels.index(PRODUCT)
        evidence = (
            tokens.table,
            spans,
            proposals.probabilities,
            logits,
            product,
            model.step(Choose).calibration[IS_CENTRAL],
        )
        for candidate, share, weights in zip(
            candidates, choose_centrals(*evidence)[2].tolist(), attention, strict=False
        ):
            candidate |= {
                "central": round(share, 3),
                "attention": (weights / weights.sum()).astype(float).round(3).tolist(),
            }
    return {"tokens": ranges, "candidates": candidates}
