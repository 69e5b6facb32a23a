from pathlib import Path

from querycrux.stages import run
from querycrux.training.params import Params


def spell(params: Params, out: Path) -> None: ...


if __name__ == "__main__":
    run(spell)
