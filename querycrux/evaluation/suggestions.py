"""Products and brands that the model keeps finding in the logs, and the lexicon lacks."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from querycrux.base.roles import BRAND, PRODUCT
from querycrux.result import Result
from querycrux.text.normalize import squeeze
from querycrux.text.privacy import LEAST_SEARCHES

SURE, EXAMPLES = 0.7, 3


class Suggestion(NamedTuple):
    term: str
    label: str
    value: str
    searches: int
    examples: str


def suggest(results: Iterable[Result], counts: Sequence[int], listed: dict[str, dict]) -> list[Suggestion]:
    """Most searched first. A rare term is left out, and so is a rare query as an example: either may be a name."""
    searches: Counter[tuple[str, str]] = Counter()
    examples = defaultdict(list)
    for result, count in zip(results, counts, strict=True):
        found = (span for span in result.spans if span.label in (PRODUCT, BRAND) and span.confidence >= SURE)
        for term, label in dict.fromkeys((span.text.lower(), span.label) for span in found):
            if len(term) > 1 and term[0].isalnum() and squeeze(term) not in listed.get(label, ()):
                searches[term, label] += count
                if count >= LEAST_SEARCHES:
                    examples[term, label].append(result.text)
    return [
        Suggestion(term, label, "", count, " | ".join(examples[term, label][:EXAMPLES]))
        for (term, label), count in searches.most_common()
        if count >= LEAST_SEARCHES
    ]


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """For Excel, which needs the byte-order mark to read Chinese, and would run a cell that looks like a formula."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(
            [f"'{c}" if isinstance(c, str) and c.lstrip().startswith(tuple("=+-@")) else c for c in row] for row in rows
        )
