"""Runs the examples in the README and docs/, as they are written there."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, chdir

from querycrux.project.layout import dvc_command
from tests.imports import ROOT
from tests.projects import free_port, wait_until

PAGES = [ROOT / "README.md", *(ROOT / f"docs/{name}.md" for name in ("data", "answers", "serving", "retraining"))]
# These need a clone, which CI is itself the test of, or another machine.
NOT_RUN = ("make ", "source ", "rsync ", "ssh ")
READY = {"querycrux serve": "Application startup complete", "querycrux schedule": "Prefect's pages"}


def examples(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


def follow(project, shop_files):
    """`project` is a trained one named my-shop. The commands that ran, with what each printed."""
    environment = {name: value for name, value in dvc_command()[1].items() if name != "PREFECT_API_URL"}
    with chdir(project):
        for block in examples("python"):
            exec(block, {})
    said = {}
    for number, block in enumerate(examples("sh")):
        port, log = free_port(), project.parent / f"said-{number}"
        with ExitStack() as running:
            for line in (line.partition("  #")[0].strip() for line in block.splitlines()):
                if line.startswith(NOT_RUN):
                    continue
                folder = project.parent if " my-shop" in line else project
                if line.startswith("querycrux init"):
                    folder = shutil.copytree(shop_files, project.parent / f"new-{number}/here")
                command = line.replace(":8000", f":{port}").replace("querycrux serve", f"querycrux serve --port {port}")
                ready = next((text for start, text in READY.items() if line.startswith(start)), None)
                with log.open("w") as output:
                    options = {
                        "cwd": folder,
                        "env": environment | {"no_proxy": "*"},
                        "stdout": output,
                        "stderr": output,
                    }
                    job = running.enter_context(
                        subprocess.Popen("exec " * bool(ready) + command, shell=True, **options)
                    )
                if ready:
                    running.callback(job.terminate)
                    wait_until(lambda job=job, ready=ready, log=log: job.poll() is not None or ready in log.read_text())
                assert job.poll() is None if ready else job.wait() == os.EX_OK, f"{line}\n{log.read_text()}"
                said[line] = log.read_text()
    return said
