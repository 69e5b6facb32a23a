import csv
import json

import pytest

from querycrux.base.errors import DataError
from querycrux.base.examples import Mark
from querycrux.readers.files import Tally
from querycrux.readers.labelled import read_labelled, read_markup, require_spans, to_markup
from tests.projects import write

TEXT, SPANS = "teal desk lamp", [(0, 4, "color"), (5, 14, "product")]
ROWS = ["[teal](color) [desk lamp](product)", "track my order"]
REGIONS = [{"start": start, "end": end, "text": TEXT[start:end], "labels": [label]} for start, end, label in SPANS]


def markup(path, tally=None):
    return [to_markup(row) for row in read_labelled(path, tally or Tally())]


def task(text, *annotations):
    """A Label Studio task, whose text is under a name that its project chose."""
    results = [[{"type": "labels", "value": value} for value in values] for values in annotations]
    return {"id": 7, "data": {"search": text}, "annotations": [{"result": result} for result in results]}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("bio.txt", ["-DOCSTART- O", "", "fly\tO", "New\tB-city", "York\tI-city", "Oslo\tB-city"]),
        ("bioes.conll", ["fly VB O", "New NNP B-city", "York NNP E-city", "Oslo NNP S-city"]),
        (
            "rows.jsonl",
            [
                json.dumps(
                    {
                        "text": "fly New York Oslo",
                        "spans": [{"start": 4, "end": 12, "label": "city"}, [13.0, "17", "city"]],
                    }
                )
            ],
        ),
        ("markup.txt", ["# a comment", "fly [New York](city) [Oslo](city:OSL)"]),
        (
            "nlu.yml",
            [
                "nlu:",
                "- intent: fly",
                "  examples: |",
                '    - fly [New York]{"entity": "city"} [Oslo](city)',
                "- synonym: NYC",
                "  examples: |",
                "    - big apple",
            ],
        ),
    ],
)
def test_each_form_of_labelled_rows_gives_the_same_spans(tmp_path, name, lines):
    [row] = read_labelled(write(tmp_path / name, *lines), Tally())
    assert (row.text, row.marks) == ("fly New York Oslo", (Mark(4, 12, "city"), Mark(13, 17, "city")))


def test_chinese_conll_is_joined_without_spaces_and_an_i_tag_may_open_a_span(tmp_path):
    [row] = read_labelled(write(tmp_path / "rows.txt", "要 O", "红 I-颜色", "色 I-颜色"), Tally())
    assert (row.text, row.marks) == ("要红色", (Mark(1, 3, "颜色"),))


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("a.jsonl", '{"text": "丝袜", "spans": [{"start": 0, "end": 5, "label": "product"}]}', "doesn't fit"),
        ("b.jsonl", '{"text": "黑丝袜", "spans": [[0, 2, "color"], [1, 3, "product"]]}', "overlap"),
        ("c.jsonl", '{"query": "丝袜"}', "not a labelled row"),
        ("d.txt", "[丝袜](product/maybe)", "a role among"),
        ("e.txt", "丝袜](product)", "brackets"),
    ],
)
def test_a_bad_labelled_row_names_its_file_and_row(tmp_path, name, line, message):
    with pytest.raises(DataError, match=f"{name}, row 2: .*{message}"):
        read_labelled(write(tmp_path / name, "", line), Tally())


@pytest.mark.parametrize(
    "document",
    [
        [task(TEXT, REGIONS[:1], REGIONS), task(ROWS[1], []), task("nobody labelled this")],
        [{"text": TEXT, "annotation_id": 1, "ner": REGIONS}, {"text": ROWS[1], "annotation_id": 2}],
        [[TEXT, {"entities": SPANS}], [ROWS[1], {"entities": []}]],
        {"classes": ["color"], "annotations": [[TEXT, {"entities": SPANS}], None, [ROWS[1], {"entities": []}]]},
        {
            "rasa_nlu_data": {
                "lookup_tables": [{"name": "color", "elements": ["teal"]}] * 3,
                "common_examples": [
                    {"text": TEXT, "entities": [{"start": s, "end": e, "entity": label} for s, e, label in SPANS]},
                    {"text": ROWS[1], "intent": "track"},
                ],
            }
        },
    ],
    ids=["label-studio", "label-studio-min", "spacy", "spacy-annotator", "rasa"],
)
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_each_tools_json_gives_the_same_rows(tmp_path, document, indent):
    assert markup(write(tmp_path / "rows.json", json.dumps(document, indent=indent))) == ROWS


@pytest.mark.parametrize(
    "records",
    [
        [{"id": 1, "data": TEXT, "label": SPANS}, {"id": 2, "data": ROWS[1], "label": []}],
        [
            {"text": TEXT, "entities": [{"start_offset": s, "end_offset": e, "label": label} for s, e, label in SPANS]},
            {"text": ROWS[1], "entities": [], "relations": []},
        ],
        [[TEXT, {"entities": SPANS}], [ROWS[1], {"entities": []}]],
        [
            {"text": TEXT, "spans": SPANS, "answer": "accept"},
            {"text": TEXT, "spans": [[0, 4, "brand"]], "answer": "reject"},
            {"text": ROWS[1], "answer": "accept"},
        ],
    ],
    ids=["doccano", "doccano-relations", "spacy", "prodigy"],
)
def test_each_tools_json_lines_give_the_same_rows(tmp_path, records):
    assert markup(write(tmp_path / "rows.jsonl", *map(json.dumps, records))) == ROWS


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("column", ["label", "my_tags"])
def test_label_studios_tables_give_their_spans(tmp_path, name, delimiter, column):
    rows = [["annotation_id", "id", column, "text"], [1, 1, json.dumps(REGIONS), TEXT], [2, 2, "", ROWS[1]]]
    with (tmp_path / name).open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([*rows, ["", 3, "", "nobody labelled this"]])
    assert markup(tmp_path / name) == ROWS


def test_spacys_python_list_is_read_without_being_run(tmp_path):
    pairs = [(TEXT, {"entities": SPANS}), (ROWS[1], {"entities": []})]
    assert markup(write(tmp_path / "train.py", "# my rows", f"TRAIN_DATA = {pairs!r}")) == ROWS
    with pytest.raises(DataError, match="not a labelled row"):
        markup(write(tmp_path / "code.py", "TRAIN_DATA = list(range(3))"))


def test_label_studio_gives_roles_and_offsets_that_count_an_emoji_twice(tmp_path):
    regions = [
        {"start": 3, "end": 7, "text": "lamp", "labels": ["product"]},
        {"start": 12, "end": 16, "text": "teal", "labels": ["color"]},
        {"start": 12, "end": 16, "text": "teal", "choices": ["Refused"]},
        {"start": 20, "end": 23, "text": "red", "labels": ["color/refused"]},
    ]
    file = write(tmp_path / "a.json", json.dumps([task("💡 lamp not teal or red", regions)]))
    assert markup(file) == ["💡 [lamp](product) not [teal](color/refused) or [red](color/refused)"]


def test_rasas_yaml_keeps_roles_and_leaves_out_stories(tmp_path):
    file = write(
        tmp_path / "data.yml",
        "stories:",
        "- story: a purchase",
        "  steps:",
        "  - intent: buy",
        "  - action: utter_thanks",
        "nlu:",
        "- intent: buy",
        "  examples: |",
        '    - a [lamp](product) but not [teal]{"entity": "color", "role": "refused"}',
        '    - ship to [Ghent][{"entity": "city", "role": "destination"}]',
        "- intent: ask",
        "  examples:",
        "  - text: |",
        "      any [rugs](product)?",
        "    metadata: {tags: [web]}",
        "- lookup: color",
        "  examples: |",
        "    - teal",
    )
    tally = Tally()
    assert markup(file, tally) == [
        "a [lamp](product) but not [teal](color/refused)",
        "ship to [Ghent](city.destination)",
        "any [rugs](product)?",
    ]
    assert tally.skipped.total() == 2


def test_rasas_markdown_gives_only_the_examples_of_intents(tmp_path):
    lines = ["## intent:buy", f"+ {ROWS[0]} <!-- a note -->", f"- {ROWS[1]}", "## a story", "* buy", "  - utter_thanks"]
    assert markup(write(tmp_path / "nlu.md", *lines)) == ROWS


@pytest.mark.parametrize(
    "line",
    [
        "{n}\t{token}\t{tag}",
        "{n} {token} {tag}",
        "{tag}\t{token}",
        "{tag} {token}",
        "{token} NN B-NP {tag}",
        "{token} -X- _ {tag}",
        "{token}\t{tag}\t0.9",
        "{n}\t{token}\t{tag}\tO",
    ],
)
@pytest.mark.parametrize("product", [[("desk", "B-product"), ("lamp", "I-product")], [("desk lamp", "B-product")]])
def test_conll_is_read_wherever_its_columns_are(tmp_path, line, product):
    lines = ["# id = 1"]
    for row in [("teal", "B-color"), *product], [(word, "O") for word in ROWS[1].split()]:
        lines += [line.format(n=n, token=token, tag=tag) for n, (token, tag) in enumerate(row, 1)] + [""]
    assert markup(write(tmp_path / "rows.txt", *lines)) == ROWS


@pytest.mark.parametrize(
    "lines", [["[parka](product) size M"], ["[parka](product) size S-XL", "vitamin B"], ["size L"]]
)
def test_markup_that_ends_like_a_tag_is_not_conll(tmp_path, lines):
    assert markup(write(tmp_path / "rows.txt", *lines)) == lines


def test_one_line_of_markup_is_read_alone(tmp_path):
    assert read_markup(tmp_path, 1, "# a note") is None
    assert read_markup(tmp_path, 1, "[rug](product/also)").marks == (Mark(0, 3, "product", "also"),)


def test_a_file_with_no_span_is_an_error_unless_it_holds_rasas_stories(tmp_path):
    def check(file):
        require_spans(file, read_labelled(file, tally := Tally()), tally)

    check(write(tmp_path / "stories.yml", "stories:", "- story: a", "  steps:", "  - intent: buy"))
    with pytest.raises(DataError, match=r"rows\.tsv yields no span"):
        check(write(tmp_path / "rows.tsv", "teal\tcolor", "lamp\tproduct"))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.txt", "[call](product/SECRET)"),
        ("a.yml", "nlu: [SECRET"),
        ("a.jsonl", '{"text": "SECRET", "spans": [["SECRET", 3, "x"]]}'),
        ("a.jsonl", '{"text": "SECRET'),
        ("a.csv", "SECRET,SECRET"),
    ],
)
def test_no_error_quotes_a_labelled_row(tmp_path, name, line):
    with pytest.raises(DataError) as error:
        markup(write(tmp_path / name, line))
    assert "secret" not in str(error.value).lower()


def test_a_shops_labels_are_known_in_any_case_and_other_labels_keep_theirs(tmp_path):
    file = write(tmp_path / "rows.txt", "[teal](Colour) [lamp](PRODUCT) from [Ghent](GPE)")
    assert markup(file) == ["[teal](color) [lamp](product) from [Ghent](GPE)"]
