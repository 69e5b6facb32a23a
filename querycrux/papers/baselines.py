"""What the model has to beat: the highest term in a dependency tree, the first term and the last."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from querycrux.base.examples import Example
from querycrux.base.roles import PRODUCT
from querycrux.catalog.terms import Lexicon
from querycrux.evaluation.scoring import Range
from querycrux.training.data.store import cached

Candidates = list[list[tuple[int, int]]]
Answers = dict[str, dict[str, list[Range]]]  # by method, then by protocol, an answer for each test row

RAW, GOLD = "raw_text", "gold_candidates"
PARSERS = {"zh": "zh_core_web_sm", "en": "en_core_web_sm"}
PARSER_VERSION = "3.8.0"
LOOKUP_SECONDS, DOWNLOAD_SECONDS = 45, 300


def candidates_by_protocol(rows: Sequence[Example], lexicon: Lexicon) -> dict[str, Candidates]:
    """From raw text a baseline picks among the lexicon's products. The paper's protocol gives it the true ones."""
    covers = lexicon.tag([row.text for row in rows])
    return {
        RAW: [[(start, end) for start, end, label in cover if label == PRODUCT] for cover in covers],
        GOLD: [[(mark.start, mark.end) for mark in row.products] for row in rows],
    }


def by_position(protocols: dict[str, Candidates]) -> Answers:
    return {
        method: {name: [found[at] if found else None for found in rows] for name, rows in protocols.items()}
        for method, at in (("first_term", 0), ("last_term", -1))
    }


def by_dependency(parser: Any, texts: Sequence[str], protocols: dict[str, Candidates]) -> Answers:
    """The term nearest to the root wins, and of equals the last."""
    trees = list(parser.pipe(texts, disable=["ner", "lemmatizer"]))

    def highest(tree: Any, candidates: list[tuple[int, int]]) -> Range:
        def depth(candidate: tuple[int, int]) -> int:
            words = tree.char_span(*candidate, alignment_mode="expand") or ()
            return min((len(list(word.ancestors)) for word in words), default=len(tree))

        return min(reversed(candidates), key=depth, default=None)

    return {"dependency": {name: list(map(highest, trees, rows)) for name, rows in protocols.items()}}


def load_parser(language: str, folder: str | None = None) -> Any:
    """spaCy's small model, from a folder or else from conda-forge, whose checksum is verified."""
    import spacy

    if folder:
        return spacy.load(folder)
    name = PARSERS[language]
    package = cached(
        user_cache_path("querycrux") / f"{name}-{PARSER_VERSION}", lambda to: asyncio.run(_fetch(name, to))
    )
    return spacy.load(next(package.rglob("config.cfg")).parent)


async def _fetch(name: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    lookup = Gateway().query(["conda-forge"], ["noarch"], [f"spacy-model-{name} =={PARSER_VERSION}"], recursive=False)
    record = max((await asyncio.wait_for(lookup, LOOKUP_SECONDS))[0], key=lambda found: found.build_number)
    await asyncio.wait_for(download_and_extract(Client(), record.url, folder, record.sha256), DOWNLOAD_SECONDS)
