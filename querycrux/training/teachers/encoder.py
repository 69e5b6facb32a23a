"""A pretrained encoder, tuned on the labelled rows so that it can label the logs. It is never served."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from querycrux.base.batching import batched
from querycrux.base.errors import ParamsError
from querycrux.base.examples import ATTRIBUTE_ROLES, OTHER_PRODUCTS, OWN, Domain, Example, Mark
from querycrux.base.roles import OTHER, PRODUCT, ROLES, WANTED
from querycrux.readers.labelled import chunks
from querycrux.text.tokens import tokenize
from querycrux.training.params import Teach
from querycrux.training.teachers.hub import pretrained
from querycrux.training.teachers.int8 import quantize

LONGEST_PRODUCT = 10
BATCH_TOKENS = 320
IMPOSSIBLE = -1e4
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HAS_BFLOAT16 = bool(
    torch.cuda.is_bf16_supported() if DEVICE.type == "cuda" else torch.cpu.get_capabilities().get("avx512_bf16")
)


class Teacher(nn.Module):
    """Tags each token with a label and a role, and points at the central product's two ends, or at none."""

    def __init__(self, params: Teach, domain: Domain) -> None:
        super().__init__()
        self.params, self.domain = params, domain
        self.tags = ["O", *(f"{place}-{label}" for label in domain.labels for place in "BI")]
        try:
            self.tokenizer, self.encoder = pretrained(params.model, attention_probs_dropout_prob=0.0)
        except (OSError, ValueError, TypeError) as error:
            raise ParamsError(
                f"the teacher {params.model!r} cannot be loaded ({str(error).splitlines()[0]}). In params.yaml, point "
                "teach.model at a folder that holds a BERT or RoBERTa model, or set HF_ENDPOINT to a mirror, "
                "or switch teach.enabled to false"
            ) from error
        self.head = nn.Linear(2 * self.encoder.config.hidden_size, len(self.tags) + len(ROLES) + 2)
        self.none = nn.Linear(self.encoder.config.hidden_size, 1)
        self.to(DEVICE)

    def subwords(self, texts: Sequence[str], **options: Any) -> Any:
        # A few letters, such as İ, grow when lowered, which would move the offsets.
        cased = [t.lower() if self.params.lowercase and len(t.lower()) == len(t) else t for t in texts]
        longest = self.encoder.config.max_position_embeddings - 2
        return self.tokenizer(cased, truncation=True, max_length=longest, **options)

    def lengths(self, texts: Sequence[str]) -> list[int]:
        return [len(ids) for batch in batched(texts, 5000) for ids in self.subwords(batch)["input_ids"]]

    def forward(self, texts: Sequence[str]) -> tuple[list[list[list[int]]], Tensor, Tensor, Tensor]:
        """Token ranges, and log probabilities of tags, roles and centrals (by first token and length, then none)."""
        tokens = tokenize(texts)
        ranges = [tokens.ranges(text) for text in range(len(texts))]
        inputs = self.subwords(texts, padding=True, return_tensors="pt")
        ends = torch.zeros(len(texts), max(map(len, ranges)), 2, dtype=torch.long)
        for row, spans in enumerate(ranges):
            found = [[inputs.char_to_token(row, at) or 0 for at in (start, end - 1)] for start, end in spans]
            ends[row, : len(spans)] = torch.tensor(found)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=HAS_BFLOAT16):
            states = self.encoder(**inputs.to(DEVICE)).last_hidden_state.float()
        logits = self.head(states[torch.arange(len(texts))[:, None, None], ends].flatten(2)).cpu()
        tags, roles, pointers = logits.split([len(self.tags), len(ROLES), 2], -1)
        past_the_end = torch.arange(ends.shape[1]) >= torch.tensor([len(spans) for spans in ranges])[:, None]
        first, last = pointers.masked_fill(past_the_end[..., None], IMPOSSIBLE).unbind(-1)
        lasts = nn.functional.pad(last, (0, LONGEST_PRODUCT - 1), value=IMPOSSIBLE).unfold(1, LONGEST_PRODUCT, 1)
        centrals = torch.cat([(first[..., None] + lasts).flatten(1), self.none(states[:, 0]).cpu()], 1)
        return ranges, tags.log_softmax(-1), roles.log_softmax(-1), centrals.log_softmax(-1)

    def loss(self, examples: Sequence[Example]) -> Tensor:
        """The likelihood of every answer that a row allows, so that what its file leaves unlabelled costs nothing."""
        ranges, *outputs = self([example.text for example in examples])
        tags, roles, centrals = (np.ones(output.shape, bool) for output in outputs)
        for row, example in enumerate(examples):
            gaps = [PRODUCT if gap == OTHER_PRODUCTS else gap for gap in example.unlabelled]
            tags[row, : len(ranges[row])] = [tag == "O" or tag[2:] in gaps for tag in self.tags]
            wanted = [] if example.centrals else [-1]
            for mark in example.marks:
                inside = [at for at, (start, end) in enumerate(ranges[row]) if start < mark.end and mark.start < end]
                for at in inside:
                    tags[row, at] = [tag == f"{'B' if at == inside[0] else 'I'}-{mark.label}" for tag in self.tags]
                    if mark.label == PRODUCT or ATTRIBUTE_ROLES not in gaps:
                        roles[row, at] = [role == mark.role for role in ROLES]
                if mark.is_central and 0 < len(inside) <= LONGEST_PRODUCT:
                    wanted.append(inside[0] * LONGEST_PRODUCT + len(inside) - 1)
            if self.domain.is_shop and wanted:
                centrals[row] = np.isin(np.arange(centrals.shape[1]), np.array(wanted) % centrals.shape[1])
        tag_loss, role_loss, central_loss = (
            -output.masked_fill(~torch.from_numpy(allowed), IMPOSSIBLE).logsumexp(-1).sum()
            for output, allowed in zip(outputs, (tags, roles, centrals), strict=True)
        )
        return (0.4 * tag_loss + 0.2 * role_loss + central_loss) / BATCH_TOKENS

    def tune(self, examples: Sequence[Example], seed: int) -> None:
        frozen = [self.encoder.embeddings, *self.encoder.encoder.layer[: self.params.frozen_layers]]
        nn.ModuleList(frozen).requires_grad_(False)
        rate = self.params.learning_rate
        groups = [
            {"params": [weight for weight in self.encoder.parameters() if weight.requires_grad], "lr": rate},
            {"params": [*self.head.parameters(), *self.none.parameters()], "lr": 10 * rate},
        ]
        optimizer = torch.optim.AdamW(groups, fused=True)
        batches = list(self._minibatches(examples, random.Random(seed)))
        warmup = 0.06 * len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / warmup, 1 - step / len(batches))
        )
        self.train()
        for batch in tqdm(batches, "tuning the teacher", mininterval=5):
            self.loss(batch).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad(set_to_none=False)
            schedule.step()

    def _minibatches(self, examples: Sequence[Example], chance: random.Random) -> Iterator[list[Example]]:
        """Batches that spend the token budget where it buys most: on short rows, and on the shop's own."""
        lengths = self.lengths([example.text for example in examples])
        weights = [(2 if e.source == OWN else 1) / length for e, length in zip(examples, lengths, strict=True)]
        passes = self.params.tune_tokens / np.dot(weights, lengths)
        readings = []
        for example, length, weight in zip(examples, lengths, weights, strict=True):
            times, phase = min(passes * weight, self.params.epochs), chance.random()
            readings += [((turn + phase) / times, length, example) for turn in range(math.ceil(times - phase))]
        for stretch in batched(sorted(readings, key=lambda reading: reading[0]), 1500):
            batches: list[list[Example]] = [[]]
            for _, length, example in sorted(stretch, key=lambda reading: reading[1]):
                if len(batches[-1]) * length >= BATCH_TOKENS:
                    batches.append([])
                batches[-1].append(example)
            yield from chance.sample(batches, len(batches))

    def speed_up(self) -> None:
        self.eval()
        if DEVICE.type == "cpu" and not HAS_BFLOAT16:
            quantize(self.encoder.encoder)

    @torch.no_grad()
    def label(self, texts: Sequence[str]) -> Iterator[Example]:
        """Texts of one length go together, since padding would let a text's labels depend on its neighbours."""
        by_length = defaultdict(list)
        for text, length in zip(texts, self.lengths(texts), strict=True):
            by_length[length].append(text)
        batches = [batch for length, same in by_length.items() for batch in batched(same, 1 + 512 // length)]
        for batch in tqdm(batches, "labelling", mininterval=5):
            ranges, *outputs = self(batch)
            for row in zip(batch, ranges, *(output.exp().numpy() for output in outputs), strict=True):
                yield self._decode(*row)

    def _decode(
        self, text: str, ranges: list[list[int]], tags: np.ndarray, roles: np.ndarray, centrals: np.ndarray
    ) -> Example:
        def mark(first: int, after: int, label: str, role: str, score: float) -> Mark:
            return Mark(ranges[first][0], ranges[after - 1][1], label, role, round(float(score), 2))

        marks = [
            mark(first, after, label, ROLES[roles[first:after].sum(0).argmax()], tags[first:after].max(1).min())
            for first, after, label in chunks([self.tags[tag] for tag in tags[: len(ranges)].argmax(1)])
        ]
        if not self.domain.is_shop:
            return Example(text, tuple(found._replace(role=WANTED) for found in marks))
        likely = [(*divmod(int(at), LONGEST_PRODUCT), centrals[at]) for at in np.flatnonzero(centrals[:-1] > 0.02)]
        beliefs = tuple(mark(first, first + extra + 1, PRODUCT, WANTED, score) for first, extra, score in likely)
        example = Example(text, tuple(marks), beliefs=beliefs)
        return with_central(example, max(beliefs, key=lambda b: b.score) if beliefs and centrals[-1] < 0.5 else None)


def with_central(example: Example, central: Mark | None) -> Example:
    """The row with this product as the wanted one, at each of its mentions, and no other."""
    name = central and example.text[central.start : central.end]
    marks = [mark for mark in example.marks if not (central and mark.overlaps(central))]
    marks = [m._replace(role=OTHER) if m.is_central and example.text[m.start : m.end] != name else m for m in marks]
    return replace(example, marks=tuple(sorted([*marks, central] if central else marks)))
