import subprocess
import sys

import pytest

from querycrux.base.errors import DataError
from querycrux.project.survey import survey
from querycrux.training.params import load_params
from tests.projects import run, write

ENGLISH, CHINESE = ["title", "Jute Rug", "Desk Lamp"], ["title", "黄麻地毯", "iPhone 15", "Nike Air"]


@pytest.mark.parametrize(
    ("given", "language"),
    [
        ({}, "zh"),
        ({"catalog": ENGLISH}, "en"),
        ({"catalog": CHINESE}, "zh"),
        ({"catalog": ENGLISH, "logs": ["rug"]}, "en"),
        ({"catalog": ENGLISH, "logs": ["rug"] * 30 + ["地毯"]}, "en"),
        ({"catalog": ENGLISH, "logs": ["地毯", "台灯"]}, "zh"),
        ({"lexicon": ["rug", "lamp"]}, "en"),
        ({"labelled": ["a [rug](product)"]}, "en"),
        ({"logs": ["12345"]}, "zh"),
    ],
)
def test_the_language_is_that_of_all_the_files(tmp_path, given, language):
    files = {kind: [write(tmp_path / f"{kind}.txt", *lines)] for kind, lines in given.items()}
    assert survey(files, {}, "auto") == language


@pytest.mark.parametrize(
    ("kind", "lines", "columns", "encoding", "message"),
    [
        ("labelled", ["a rug"], {}, "auto", "yields no span"),
        ("catalog", ["title"], {}, "auto", "has no product"),
        ("logs", ["query"], {}, "auto", "no usable row"),
        ("logs", ["rug"], {"querry": "Suche"}, "auto", "'querry', which is no field"),
        ("logs", ["rug"], {}, "klingon", "is no encoding"),
    ],
)
def test_a_file_or_a_setting_that_gives_nothing_is_an_error(tmp_path, kind, lines, columns, encoding, message):
    with pytest.raises(DataError, match=message):
        survey({kind: [write(tmp_path / "file.txt", *lines)]}, columns, encoding)


def test_init_says_what_each_column_served_for_and_keeps_the_encoding(tmp_path):
    catalog = write(tmp_path / "products.csv", "Name,Vendor,Weight", "Café Table,Acme,9", encoding="mac-roman")
    said = run("init", tmp_path / "shop", "--catalog", catalog, "--encoding", "mac-roman").stdout
    assert "columns used: 'Name' as title, 'Vendor' as brand\n  columns ignored: 'Weight'" in said
    params = load_params(tmp_path / "shop/params.yaml")
    assert (params.language, params.ingest.encoding) == ("en", "mac-roman")


def test_init_without_the_train_extra_says_so_and_makes_nothing(tmp_path):
    code = "import sys; sys.modules['dvc'] = None; from querycrux.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "init", tmp_path / "shop"], capture_output=True, text=True)
    assert "[train] extra" in done.stderr
    assert not (tmp_path / "shop").exists()
