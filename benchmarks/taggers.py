"""The input files of the tagging benchmarks."""

import re
from pathlib import Path

from benchmarks.corpora import Corpora, row_of, write_lines, write_rows
from benchmarks.shops import Inputs, chinese_dictionaries, chinese_reviews, write_sets, write_terms, write_texts
from querycrux.readers.labelled import chunks

WNUT_TRAIN = 1795  # the rest of that file is the 2015 task's dev split
GAZETTEERS = {
    "people": ["firstname.5k", "lastname.5000", "people.family_name"],
    "places": ["location.country", "transportation.road"],
    "companies": [
        "business.brand",
        "business.consumer_company",
        "business.sponsor",
        "venture_capital.venture_funded_company",
        "automotive.make",
        "cvg.cvg_developer",
        "internet.website",
    ],
    "goods": ["product", "business.consumer_product", "automotive.model", "cvg.cvg_platform"],
    "games": ["cvg.computer_videogame"],
    "shows": ["tv.tv_program"],
    "media": ["tv.tv_network", "broadcast.tv_channel", "book.newspaper"],
    "teams": ["sports.sports_team"],
    "venues": ["venues", "architecture.museum", "education.university"],
    "events": [
        "time.holiday",
        "time.recurring_event",
        "base.events.festival_series",
        "sports.sports_league",
        "award.award",
    ],
    "agencies": ["government.government_agency"],
    "capitalised": ["cap.1000"],
    "common": ["lower.5000", "english.stop"],
}


def hotel_zh(corpora: Corpora, folder: Path) -> Inputs:
    return {
        "labelled": write_sets(corpora, folder, "zh_hotel.train"),
        "test": write_sets(corpora, folder, "zh_hotel.dev"),
        "corpus": [write_texts(folder / "reviews.jsonl", chinese_reviews(corpora, "酒店"))],
        "synonyms": [corpora.path("cilin/cilin_ex.txt")],
    }


def taobao(corpora: Corpora, folder: Path) -> Inputs:
    return {
        "labelled": [corpora.path("ecommerce-ner/train.txt")],
        "test": [corpora.path("ecommerce-ner/dev.txt")],
        "lexicon": [write_terms(folder / "dictionaries.tsv", chinese_dictionaries(corpora))],
        "logs": [write_texts(folder / "queries.jsonl", list(corpora.taobao.values()))],
    }


def snips(corpora: Corpora, folder: Path) -> Inputs:
    def split(name: str) -> Path:
        rows = zip(corpora.lines(f"snips/{name}/seq.in"), corpora.lines(f"snips/{name}/seq.out"), strict=True)
        return write_rows(folder / f"{name}.jsonl", (row_of(text.split(), chunks(tags.split())) for text, tags in rows))

    return {
        "labelled": [split("train"), split("valid")],
        "test": [split("test")],
        "clusters": [corpora.path("cmu-brown/50mpaths2.txt.gz")],
    }


def wnut15(corpora: Corpora, folder: Path) -> Inputs:
    tweets = re.split(r"\n\s*\n", "\n".join(corpora.lines("wnut16/data/train")))
    gazetteers = {
        label: [term for name in names for term in corpora.lines(f"wnut16/lexicon/{name}") if "\t" not in term]
        for label, names in GAZETTEERS.items()
    }
    unlabelled = [line for name in corpora.names("tweeteval/") for line in corpora.lines(name)]
    return {
        "labelled/old": [
            write_lines(folder / "train.conll", (tweet + "\n" for tweet in tweets[:WNUT_TRAIN])),
            write_lines(folder / "dev.conll", (tweet + "\n" for tweet in tweets[WNUT_TRAIN:])),
        ],
        "labelled": [corpora.path("wnut16/data/dev_2015")],
        "test": [write_lines(folder / "test.conll", corpora.lines("wnut16/data/dev"))],
        "lexicon": [write_terms(folder / "gazetteers.tsv", gazetteers)],
        "logs": [write_texts(folder / "tweets.jsonl", unlabelled)],
        "clusters": [corpora.path("cmu-brown/50mpaths2.txt.gz")],
        "parts_of_speech": [corpora.path("ritter-pos/pos.txt")],
    }
