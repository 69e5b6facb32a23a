import shutil
from pathlib import Path

from querycrux.examples import OWN
from querycrux.intent.decision import UNCALIBRATED
from querycrux.model import FORMAT, MANIFEST, Model
from querycrux.stages import OUT, read_domain, run
from querycrux.tagging.tagger import CONTEXT_FILE
from querycrux.training.calibration import calibrate
from querycrux.training.params import Params
from querycrux.training.store import digest, read_examples, write_json

ENOUGH_ROWS = 500
PARTS = ("match/lexicon.*", "embed/words.npz", "train_crf/*.npz", "train_crf/patterns.json", "train_intent/intent.npz")


def package(params: Params, out: Path) -> None:
    is_shop = read_domain().is_shop
    parts = [Path(shutil.copyfile(part, out / part.name)) for pattern in PARTS for part in sorted(OUT.glob(pattern))]
    has_context = (out / CONTEXT_FILE).exists()
    features = {
        "crf": params.train_crf.features,
        "context": params.train_crf.context.features if has_context else [],
        "intent": params.train_intent.features if is_shop else [],
    }
    manifest = {
        "format": FORMAT,
        "language": params.language,
        "is_shop": is_shop,
        "features": features,
        **params.package.model_dump(),
        "calibration": UNCALIBRATED.tolist(),
    }
    if sum(row.source == OWN for row in read_examples(OUT / "ingest/train.parquet")) >= ENOUGH_ROWS:
        manifest["brevity"] = 0.0  # the shop's own rows have shown where its products' names start
    if is_shop:
        calibration = calibrate(Model(out, manifest), read_examples(OUT / "ingest/dev.parquet"))
        manifest["calibration"] = calibration.astype(float).round(3).tolist()
    write_json(out / MANIFEST, {"version": digest(manifest, *parts)[:12], **manifest})


if __name__ == "__main__":
    run(package)
