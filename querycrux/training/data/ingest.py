"""Everything under data/, read once and checked."""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import pyarrow as pa

from querycrux.base.errors import DataError
from querycrux.base.examples import OWN, STARTER, Domain, Example, with_gaps_noted
from querycrux.base.roles import CATEGORY, PRICE
from querycrux.catalog.terms import Term
from querycrux.readers.catalog import read_catalog
from querycrux.readers.files import Tally, files_under
from querycrux.readers.labelled import read_labelled, require_spans
from querycrux.readers.lexicons import read_lexicon
from querycrux.readers.logs import read_queries
from querycrux.readers.resources import read_clusters, read_parts_of_speech, read_synonyms
from querycrux.text.codes import NO_CODES, Codes
from querycrux.text.normalize import normalize, squeeze
from querycrux.training.catalog.terms import shop_terms
from querycrux.training.data import labels
from querycrux.training.data.sampling import stable_random
from querycrux.training.data.store import products_table
from querycrux.training.data.traffic import catalogue_codes, clean, write_traffic
from querycrux.training.params import Params

Item = TypeVar("Item")


class Ingested(NamedTuple):
    domain: Domain
    terms: list[Term]
    taxonomy: list[Term]
    priced: list[Example]  # the training rows of the files that label prices, with every mark
    train: list[Example]
    dev: list[Example]
    test: list[Example]
    parts_of_speech: list[Example]
    tables: dict[str, pa.Table]
    codes: Codes  # the catalogue's barcodes and part numbers, which are not masked
    tallies: dict[Path, Tally]


def ingest(data: Path, params: Params, logs: Path) -> Ingested:
    """The logs may not fit in memory, so they are written to the folder `logs`."""
    return _Ingester(data, params).run(logs)


class _Ingester:
    def __init__(self, data: Path, params: Params) -> None:
        self.data, self.params, self.settings = data, params, params.ingest
        self.tallies: dict[Path, Tally] = {}
        self.codes = NO_CODES

    def files(self, kind: str) -> list[Path]:
        return files_under(self.data / kind)

    def tally(self, file: Path) -> Tally:
        return self.tallies.setdefault(file, Tally())

    def is_old(self, file: Path, kind: str) -> bool:
        return any(fnmatch(file.relative_to(self.data / kind).as_posix(), pattern) for pattern in self.settings.old)

    def run(self, logs: Path) -> Ingested:
        columns, encoding = self.settings.columns, self.settings.encoding
        catalogs = (read_catalog(file, columns, self.tally(file), encoding) for file in self.files("catalog"))
        products = products_table(chain.from_iterable(catalogs))
        self.codes = catalogue_codes(products)
        labelled, tests = self.labelled("labelled"), self.labelled("test")
        if not any(tests):
            newest = OWN if any(row.source == OWN for row in chain(*labelled)) else STARTER
            rows = [row for row in chain(*labelled) if row.source == newest]
            tests = [labels.split_off(rows, self.settings.test_share, "test")[1]]
        test_texts = {squeeze(row.text) for row in chain(*tests)}
        corpus = self.corpus(products, test_texts)
        terms, taxonomy = self.terms(products)
        domain = labels.find_domain(list(chain(*labelled)), [term.label for term in terms], self.params.domain)
        if not domain.labels:
            raise DataError(f"{self.data} has nothing to learn from: add labelled rows, a lexicon or a catalogue")
        rows = labels.distinct([row for file in labelled for row in with_gaps_noted(file, domain)])
        for row in rows:
            if squeeze(row.text) in test_texts:
                self.tallies[Path(row.file)].skipped["a held-out query"] += 1
        rows = [row for row in rows if squeeze(row.text) not in test_texts]
        # Only a shop's models are calibrated, so elsewhere every row can be learned from.
        train, dev = labels.split_off(rows, self.settings.dev_share * domain.is_shop, "dev")
        test = [row for file in tests for row in with_gaps_noted(file, domain)]
        held_out = sorted(test_texts | {squeeze(row.text) for row in dev})
        log_files = self.files("sample_logs") + self.files("logs")
        tallies = write_traffic(log_files, columns, held_out, logs, self.codes, encoding)
        tables = {"corpus": pa.table({"text": pa.array(corpus, pa.string())}), "products": products}
        tagged = [labels.normalized(row) for row in self.read("parts_of_speech", read_parts_of_speech)]
        tagged = [row for row in tagged if squeeze(row.text) not in test_texts]
        tables |= self.word_lists()
        learned = {row.text for row in train}
        pricing = [file for file in labelled if any(mark.label == PRICE for row in file for mark in row.marks)]
        priced = [row for row in chain(*pricing) if row.text in learned]
        return Ingested(
            domain, terms, taxonomy, priced, train, dev, test, tagged, tables, self.codes, self.tallies | tallies
        )

    def read(self, kind: str, reader: Callable[[Path, Tally, str], Iterable[Item]]) -> list[Item]:
        return [item for file in self.files(kind) for item in reader(file, self.tally(file), self.settings.encoding)]

    def word_lists(self) -> dict[str, pa.Table]:
        synonyms = [[normalize(word).lower() for word in group] for group in self.read("synonyms", read_synonyms)]
        paths = {normalize(word).lower(): path for word, path in self.read("clusters", read_clusters)}
        return {
            "synonyms": pa.table({"words": pa.array(synonyms, pa.list_(pa.string()))}),
            "clusters": pa.table(
                {"word": pa.array(list(paths), pa.string()), "path": pa.array(list(paths.values()), pa.string())}
            ),
        }

    def labelled(self, kind: str) -> list[list[Example]]:
        def rows(file: Path) -> Iterator[Example]:
            source, name = STARTER if self.is_old(file, kind) else OWN, file.as_posix()
            examples = read_labelled(file, self.tally(file), self.settings.encoding)
            if source == OWN:
                require_spans(file, examples, self.tally(file))
            for row in examples:
                yield replace(labels.normalized(row, self.codes), source=source, file=name)

        return [list(rows(file)) for file in self.files(kind)]

    def corpus(self, products: pa.Table, held_out: Collection[str]) -> list[str]:
        """A stable sample of the titles and the corpus's lines."""

        def lines(file: Path) -> Iterator[str]:
            for line in read_queries(file, self.settings.columns, self.settings.encoding, self.tally(file)):
                self.tally(file).read += 1
                yield line[:1000]

        texts = chain(filter(None, products["title"].to_pylist()), *map(lines, self.files("corpus")))
        # Sampling one more than is kept makes sure that the catalogues are read to their end.
        sample = heapq.nsmallest(self.settings.corpus_rows + 1, texts, key=lambda text: stable_random(text, "corpus"))
        cleaned = dict.fromkeys(clean(text, self.codes) for text in sample[: self.settings.corpus_rows])
        return [text for text in cleaned if text and squeeze(text) not in held_out]

    def terms(self, products: pa.Table) -> tuple[list[Term], list[Term]]:
        """The terms, and the lines of any taxonomy."""
        listed: dict[bool, list[Term]] = {True: [], False: []}
        for file in self.files("lexicon"):
            listed[self.is_old(file, "lexicon")] += read_lexicon(file, self.tally(file), self.settings.encoding)
        taxonomy = [term for term in chain(*listed.values()) if term.label == CATEGORY]
        return shop_terms(listed[False], products, listed[True]), taxonomy
