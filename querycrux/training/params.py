"""params.yaml, checked at the door."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)
from pydantic import ValidationError as Invalid
from ruamel.yaml import YAML, YAMLError

from querycrux.base.errors import ParamsError

Share = Annotated[float, Field(ge=0, lt=1)]
Templates = Annotated[list[str], Field(min_length=1)]


def _compiles(pattern: str) -> str:
    try:
        return re.compile(pattern).pattern
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Ingest(Section):
    encoding: str
    columns: dict[str, str]
    dev_share: Share
    test_share: Share
    old: list[str]
    corpus_rows: NonNegativeInt


class Match(Section):
    sample: NonNegativeInt
    half_life_days: PositiveFloat


class Vectors(Section):
    architecture: Literal["cbow", "skipgram"]
    dimensions: PositiveInt
    window: PositiveInt
    negative: PositiveInt
    hierarchical: bool
    epochs: PositiveInt
    min_count: PositiveInt


class Embed(Vectors):
    clusters: list[PositiveInt]
    class_threshold: Share | None
    brown_depths: list[PositiveInt]


class Teach(Section):
    enabled: bool
    model: str
    lowercase: bool
    skip: list[str]
    frozen_layers: NonNegativeInt
    learning_rate: PositiveFloat
    epochs: PositiveInt
    tune_tokens: PositiveInt
    label_tokens: NonNegativeInt


class Swaps(Section):
    times: NonNegativeInt
    rate: Share
    modifiers: Share
    asides: Share
    noise: Share


class Search(Section):
    folds: Literal[0] | Annotated[int, Field(ge=2)]
    c1: list[NonNegativeFloat]
    c2: list[NonNegativeFloat]
    without: list[str]


class Recurrent(Section):
    dimensions: PositiveInt
    units: PositiveInt
    dropout: Share
    hidden_terms: Share
    hidden_words: Share
    hidden_features: Share
    learning_rate: PositiveFloat
    epochs: PositiveInt
    log_epochs: NonNegativeInt
    features: Templates


class Context(Recurrent):
    weight: Share


class TrainCrf(Section):
    scheme: Literal["bio", "bioes"]
    algorithm: Literal["lbfgs", "l2sgd"]
    adaptation: Literal["pool", "copies", "relabel", "raymond_fayolle"]
    c1: NonNegativeFloat
    c2: NonNegativeFloat
    iterations: PositiveInt
    swaps: Swaps
    log_tokens: NonNegativeInt
    hidden_terms: Share
    hidden_words: Share
    search: Search
    patterns: dict[str, Annotated[str, AfterValidator(_compiles)]]
    features: Templates
    context: Context


class TrainIntent(Recurrent):
    attention: bool


class Catalog(Section):
    encoder: str | None


class Releases(Section):
    keep: PositiveInt


class Package(Section):
    threshold: Share
    brevity: NonNegativeFloat
    values: dict[str, Literal["count", "nights", "digits", "date", "end_date"]]


class Baseline(Section):
    enabled: bool
    parser: str | None


class Paper(Section):
    enabled: bool
    attention: list[bool]
    least_words: PositiveInt
    queries: PositiveInt
    negatives: PositiveInt
    padding: Annotated[int, Field(ge=2)]
    layers: PositiveInt
    units: PositiveInt
    learning_rate: PositiveFloat
    epochs: PositiveInt
    embed: Vectors


class Gate(Section):
    tolerance: Annotated[float, Field(ge=0, le=1)]
    most_changed: Annotated[float, Field(ge=0, le=1)]
    least_queries: PositiveInt


class Schedule(Section):
    settle_seconds: NonNegativeFloat


class Params(Section):
    format: Literal[2]
    language: Literal["zh", "en"]
    domain: Literal["auto", "shop", "slots"]
    seed: NonNegativeInt
    code: str
    ingest: Ingest
    match: Match
    embed: Embed
    teach: Teach
    train_crf: TrainCrf
    pairs: Swaps
    train_intent: TrainIntent
    catalog: Catalog
    package: Package
    baseline: Baseline
    paper: Paper
    gate: Gate
    releases: Releases
    schedule: Schedule


def load_params(path: Path = Path("params.yaml")) -> Params:
    try:
        return Params.model_validate(YAML(typ="safe").load(path))
    except OSError as error:
        raise ParamsError(f"{path} is missing: work in a project, or make one with `querycrux init`") from error
    except YAMLError as error:
        raise ParamsError(f"{path} is not valid YAML: {error}") from error
    except Invalid as error:
        remedies = {"extra_forbidden": "no such setting: check its spelling", "missing": "missing: add it"}
        problems = [
            f"{'.'.join(map(str, problem['loc']))}: "
            + remedies.get(problem["type"], f"found {problem['input']!r}: {problem['msg'].lower()}")
            for problem in error.errors()
        ]
        raise ParamsError(f"{path}, " + "; ".join(problems)) from error
