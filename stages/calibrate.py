from pathlib import Path

from querycrux.attention.decision import UNCALIBRATED
from querycrux.base.examples import OWN
from querycrux.model import FORMAT, load
from querycrux.stages import OUT, read_domain, run
from querycrux.tagging.tagger import CONTEXT
from querycrux.training.calibration import fit_calibration
from querycrux.training.data.store import read_examples
from querycrux.training.packaging import copy_parts, seal
from querycrux.training.params import Params

ENOUGH_ROWS = 500
PARTS = [
    *("ingest/codes.npy", "match/lexicon.*", "embed/words.npz"),
    *("train_crf/*.npz", "train_crf/*.onnx", "train_crf/patterns.json"),
    *("train_intent/*", "spell/*", "categorize/*", "numbers/*"),
]


def calibrate(params: Params, out: Path) -> None:
    labels, is_shop = read_domain()
    copy_parts(OUT, PARTS, out)
    has_context = (out / f"{CONTEXT}.onnx").exists()
    features = {
        "crf": params.train_crf.features,
        "context": params.train_crf.context.features if has_context else [],
        "intent": params.train_intent.features if is_shop else [],
    }
    manifest = {
        "format": FORMAT,
        "language": params.language,
        "labels": labels,
        "is_shop": is_shop,
        "trims": True,
        "mends_sizes": True,
        "keeps_part_numbers": is_shop,
        "features": features,
        **params.package.model_dump(),
        "calibration": UNCALIBRATED.tolist(),
    }
    if sum(row.source == OWN for row in read_examples(OUT / "ingest/train.parquet")) >= ENOUGH_ROWS:
        manifest["brevity"] = 0.0  # the shop's own rows have shown where its products' names start
    if is_shop:
        seal(out, manifest)
        calibration = fit_calibration(load(out, overrides=False), read_examples(OUT / "ingest/dev.parquet"))
        manifest["calibration"] = calibration.astype(float).round(3).tolist()
    seal(out, manifest)


if __name__ == "__main__":
    run(calibrate)
