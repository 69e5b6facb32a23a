from pathlib import Path

from querycrux.evaluation.report import render_report
from querycrux.stages import OUT, run
from querycrux.training.params import Params


def report(params: Params, out: Path) -> None:
    (out / "index.html").write_text(render_report(OUT), encoding="utf-8")


if __name__ == "__main__":
    run(report)
