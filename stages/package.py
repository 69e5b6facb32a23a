from pathlib import Path

from querycrux.model import MANIFEST
from querycrux.stages import OUT, run
from querycrux.training.data.store import read_json
from querycrux.training.packaging import copy_parts, seal
from querycrux.training.params import Params


def package(params: Params, out: Path) -> None:
    copy_parts(OUT, ["calibrate/*", "rank/*"], out)
    seal(out, read_json(out / MANIFEST))


if __name__ == "__main__":
    run(package)
