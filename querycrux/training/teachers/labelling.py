"""Training rows with every label filled in: by the teacher if there is one, or else by the lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from itertools import accumulate
from pathlib import Path

from querycrux.base.batching import batched
from querycrux.base.errors import DataError
from querycrux.base.examples import ATTRIBUTE_ROLES, LOG, OTHER_PRODUCTS, Domain, Example, Mark
from querycrux.base.roles import OTHER, PRODUCT
from querycrux.catalog.terms import Lexicon
from querycrux.text.normalize import squeeze
from querycrux.training.data.store import CACHE, LIBRARY, cached, digest, forget_all_but, read_examples, write_examples
from querycrux.training.params import Teach

TEACHERS = CACHE / "teachers"


def taught_by_lexicon(
    train: Sequence[Example], logs: Sequence[Example], lexicon: Lexicon, domain: Domain
) -> list[Example]:
    """The lexicon's silence proves nothing, so a log row counts only if its terms explain all of it."""
    covers = lexicon.tag([row.text for row in train])
    rows = [
        completed(row, [Mark(*found) for found in cover if found[1] - found[0] > 1])
        for row, cover in zip(train, covers, strict=True)
    ]
    for row in logs:
        explained = "".join(row.text[mark.start : mark.end] for mark in row.marks if mark.label in domain.labels)
        is_clear = not domain.is_shop or bool(row.centrals)
        if is_clear and (not train or squeeze(explained) == squeeze(row.text)):
            rows.append(replace(row, marks=tuple(mark for mark in row.marks if mark.label in domain.labels)))
    return rows


def taught_by_teacher(
    train: Sequence[Example], logs: Sequence[Example], test: Sequence[Example], domain: Domain, params: Teach, seed: int
) -> tuple[list[Example], list[Example]]:
    """The training rows, and the teacher's answers to the test rows, which only the report reads."""
    from querycrux.training.teachers.encoder import with_central  # torch is slow to import, and may not be needed

    if not train:
        raise DataError("the teacher has no labelled rows to learn from: add some, or set teach.enabled to false")
    known = {squeeze(row.text) for row in train}
    logs = [row for row in logs if squeeze(row.text) not in known]
    partial = [row for row in train if row.unlabelled]
    fixed = [row.text for row in (*partial, *test)]
    lessons = [row for row in train if not any(fnmatch(row.file, pattern) for pattern in params.skip)]
    answers = _answers(lessons, fixed, [row.text for row in logs], domain, params, seed)
    rows = [completed(row, answers[row.text].marks) if row.unlabelled else row for row in train]
    for row in logs:
        if answer := answers.get(row.text):
            if domain.is_shop and (clicked := _clicked(row, answer)):
                answer = replace(with_central(answer, clicked), beliefs=None)
            rows.append(replace(answer, source=LOG))
    return rows, [answers[row.text] for row in test]


def _clicked(matched: Example, answer: Example) -> Mark | None:
    """The product that the clicks chose among several, where the teacher chose another."""
    by_clicks = matched.centrals and len(matched.centrals) < len(matched.products)
    if by_clicks and not any(a.overlaps(b) for a in matched.centrals for b in answer.centrals):
        return matched.centrals[-1]
    return None


def completed(row: Example, guesses: Sequence[Mark]) -> Example:
    """The row's own marks, with guesses for whatever its file leaves unlabelled."""
    marks = list(row.marks)
    if ATTRIBUTE_ROLES in row.unlabelled:
        roles = {guess[:3]: guess.role for guess in guesses if guess.label != PRODUCT}
        marks = [mark._replace(role=roles.get(mark[:3], mark.role)) for mark in marks]
    for guess in guesses:
        gap = OTHER_PRODUCTS if guess.label == PRODUCT else guess.label
        if gap in row.unlabelled and not any(guess.overlaps(mark) for mark in row.marks):
            marks.append(guess._replace(role=OTHER) if guess.is_central else guess)
    return replace(row, marks=tuple(sorted(marks)))


def _answers(
    train: Sequence[Example], texts: list[str], logs: list[str], domain: Domain, params: Teach, seed: int
) -> Mapping[str, Example]:
    """The teacher's labels for `texts`, and for as many of `logs` as the budget allows. Nothing is done twice."""
    import torch

    from querycrux.training.teachers.encoder import Teacher

    torch.manual_seed(seed)
    teacher = Teacher(params, domain)
    lessons = [(row.text, row.marks, row.source, row.unlabelled) for row in train]
    local = sorted(file for file in Path(params.model).glob("*") if file.is_file())
    code = [LIBRARY / f"training/teachers/{name}.py" for name in ("encoder", "hub", "int8")]
    settings = params.model_dump(exclude={"label_tokens", "skip"})
    name = digest(lessons, domain, settings, seed, *local, *code, LIBRARY / "text/tokens.py")

    def tune(folder: Path) -> None:
        teacher.tune(train, seed)
        torch.save(teacher.state_dict(), folder / "weights.pt")

    folder = cached(TEACHERS / name, tune)
    forget_all_but(TEACHERS, [folder])
    affordable = sum(spent <= params.label_tokens for spent in accumulate(teacher.lengths(logs)))
    wanted, kept = dict.fromkeys([*texts, *logs[:affordable]]), folder / "labels.parquet"
    answers = {row.text: row for row in (read_examples(kept) if kept.exists() else ()) if row.text in wanted}
    if missing := [text for text in wanted if text not in answers]:
        teacher.load_state_dict(torch.load(folder / "weights.pt", map_location="cpu"))
        teacher.speed_up()
    # Only the wanted labels are kept, so the file doesn't grow, and forgets a deleted log. A kill loses one batch.
    for batch in list(batched(missing, 20_000)) or [[]]:
        answers |= {row.text: row for row in (teacher.label(batch) if batch else ())}
        write_examples(draft := kept.with_suffix(".part"), answers.values())
        draft.replace(kept)
    stored = {row.text: row for row in read_examples(kept)}  # scores are rounded as stored, in a first run too
    return {text: stored[text] for text in wanted}
