"""The wheel, the pins, the Makefile and the container's recipe. Nothing here downloads anything."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import httpx
import pytest

from tests.imports import ROOT
from tests.projects import free_port, wait_until, write

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PACKAGED = {"querycrux": "querycrux", "stages": "querycrux/stages", "flows": "querycrux/flows"}
TEMPLATE = ["data/labelled/starter", "data/lexicon/starter", "data/sample_logs", "data/test/starter.txt", "starters"]


def files_in(name):
    found = [ROOT / name, *(ROOT / name).rglob("*")]
    return [file.relative_to(ROOT).as_posix() for file in found if file.is_file() and "__pycache__" not in file.parts]


def built(folder, names):
    """A wheel is built from copies of these files and folders, and unpacked as pip would."""
    for file in (file for name in names for file in files_in(name)):
        (folder / "source" / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / file, folder / "source" / file)
    write(folder / "source/data/logs/private.txt", "a shop's own log")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, folder / "source"]
    subprocess.run(command, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_all_the_source_and_starters_and_makes_a_project(tmp_path):
    template = [*TEMPLATE, "dvc.yaml", "params.yaml", ".dvcignore", ".dvc/config"]
    site = built(tmp_path, [*PACKAGED, *template, "pyproject.toml", "README.md", "LICENSE"])
    expected = {file.replace(name, place, 1) for name, place in PACKAGED.items() for file in files_in(name)}
    expected |= {f"querycrux/template/{file}" for name in template for file in files_in(name)}
    assert {file.relative_to(site).as_posix() for file in site.glob("querycrux/**/*") if file.is_file()} == expected

    code = "import querycrux.cli.main as cli; print(cli.__file__); cli.main()"
    command = [sys.executable, "-c", code, "init", tmp_path / "shop", "--starter", "shop_en"]
    said = subprocess.check_output(command, cwd=site, text=True)
    assert said.startswith(str(site))
    assert (tmp_path / "shop/data/test/starter.txt").read_bytes() == (
        ROOT / "starters/shop_en/data/test/starter.txt"
    ).read_bytes()


def test_the_containers_files_and_command_serve_a_model_and_write_only_to_tmp(chinese, tmp_path):
    site = built(tmp_path, re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text()))
    recipe = dict(re.findall(r"(?m)^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text()))
    model, scratch, port = shutil.copytree(chinese.folder, tmp_path / "model"), tmp_path / "tmp", free_port()
    scratch.mkdir()
    here = {"/model": str(model), "0.0.0.0": "127.0.0.1", recipe["EXPOSE"]: str(port)}
    arguments = [here.get(word, word) for word in json.loads(recipe["ENTRYPOINT"])[1:] + json.loads(recipe["CMD"])]
    environment = dict(pair.replace("/tmp", str(scratch)).split("=") for pair in recipe["ENV"].split())
    environment |= {"PYTHONPATH": str(site), "TMPDIR": str(scratch)}
    before = {*site.rglob("*"), *model.rglob("*")}
    with (
        subprocess.Popen([sys.executable, "-m", "querycrux", *arguments], cwd=site, env=environment) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30) as client,
    ):
        try:
            wait_until(lambda: server.poll() is not None or client.get("/health"), httpx.TransportError, seconds=300)
            answer = client.post("/parse", json={"query": "黑色丝袜"}).json()
        finally:
            server.terminate()
    assert answer["filters"] == chinese.parse("黑色丝袜").to_dict()["filters"]
    assert {*site.rglob("*"), *model.rglob("*")} == before
    assert not recipe["USER"].startswith(("0", "root"))


def names(requirements):
    return {re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", line)[0]).lower() for line in requirements}


def test_every_library_that_is_imported_is_declared_and_pinned():
    serving = names(PROJECT["dependencies"])
    training, developing = (names(PROJECT["optional-dependencies"][extra]) for extra in ("train", "dev"))
    assert serving | training | developing <= names((ROOT / "constraints.txt").read_text().split())
    distributions, undeclared = packages_distributions(), set()
    for folder in (*PACKAGED, "tests", "benchmarks", "benchmarks/studies"):
        declared = serving | training | (set() if folder in PACKAGED else developing)
        for file in (ROOT / folder).glob("**/*.py" if folder in PACKAGED else "*.py"):
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                modules += [node.module] if isinstance(node, ast.ImportFrom) and node.module else []
                for module in {module.partition(".")[0] for module in modules} - {"querycrux"}:
                    if module in distributions and not names(distributions[module]) & declared:
                        undeclared.add((file.name, module))
    assert undeclared == set()


def make_install(folder, *settings, pythons, pip_finds="--index-url"):
    """Runs `make install` on a Linux where each Python, by name, is supported or not, and pip only notes its calls."""
    shutil.copy(ROOT / "Makefile", folder)
    write(folder / "constraints.txt", "torch==2.0.0")
    write(folder / "pyproject.toml")
    scripts = {
        f"bin/{name}": f'[ "$1" = -m ] && echo {name} >> calls; exit {0 if pythons.get(name) else 1}'
        for name in ("python3", "python3.11", "python3.12", "python3.13")
    }
    scripts["bin/uname"] = "echo Linux"
    scripts[".venv/bin/pip"] = f'case "$*" in *{pip_finds}*|*--editable*) echo "$*" >> calls;; *) exit 1;; esac'
    for name, script in scripts.items():
        write(folder / name, "#!/bin/sh", script).chmod(0o755)
    environment = {"PATH": f"{folder}/bin:{os.environ['PATH']}"}
    done = subprocess.run(["make", "install", *settings], cwd=folder, env=environment, capture_output=True, text=True)
    return done, (folder / "calls").read_text().splitlines() if (folder / "calls").exists() else []


def test_make_picks_a_supported_python_and_the_cpu_build_of_torch(tmp_path):
    done, (python, torch, project) = make_install(tmp_path, pythons={"python3.12": True})
    assert (done.returncode, python) == (0, "python3.12")
    assert "torch==2.0.0+cpu" in torch
    assert "--editable" in project


@pytest.mark.parametrize(
    ("settings", "pythons", "advice"),
    [
        ([], {}, "Install Python 3.11"),
        (["PYTHON=python3"], {}, "Install Python 3.11"),
        ([], {"python3": True}, "GPU=1"),
    ],
)
def test_make_stops_with_advice_before_it_installs_the_wrong_thing(tmp_path, settings, pythons, advice):
    done, calls = make_install(tmp_path, *settings, pythons=pythons, pip_finds="nothing")
    assert done.returncode
    assert advice in done.stderr
    assert not any("--editable" in call for call in calls)


def test_make_takes_the_usual_torch_for_a_gpu(tmp_path):
    done, calls = make_install(tmp_path, "GPU=1", pythons={"python3": True})
    assert (done.returncode, ["+cpu" in call for call in calls]) == (0, [False, False])
