"""Upgrading a model folder in place."""

from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np

from querycrux.attention.judge import ATTENTION
from querycrux.base.errors import ModelError
from querycrux.base.kernels import Arrays, read_arrays
from querycrux.model import FORMAT, MANIFEST, checksum
from querycrux.tagging.crf import CRF_FILE
from querycrux.tagging.tagger import CONTEXT
from querycrux.training.data.store import read_json, write_json

if TYPE_CHECKING:
    from querycrux.training.network.bilstm import BiLstm

_TEXT_PARTS = ("lexicon.json", "patterns.json", "numbers.json")
_FORMAT_1_ONLY = ("intent.npz", "context.npz")


def upgrade_model(folder: Path) -> bool:
    """Whether there was anything to do. The model keeps its version."""
    try:
        manifest = read_json(folder / MANIFEST)
        if manifest["format"] > FORMAT:
            raise ModelError(f"{folder} was made by a later release: install that one")
        if is_old := manifest["format"] == 1:
            _from_format_1(folder, manifest)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise ModelError(f"{folder} cannot be upgraded ({type(error).__name__}: {error})") from error
    for name in _FORMAT_1_ONLY:
        (folder / name).unlink(missing_ok=True)
    return is_old


def _from_format_1(folder: Path, manifest: dict[str, Any]) -> None:
    """The networks stay in full precision, since rounding them would change one answer in a hundred."""
    labels = read_arrays(folder / CRF_FILE)["labels"].tolist()
    if manifest["is_shop"]:
        _export_attention(read_arrays(folder / "intent.npz"), len(labels), folder)
        _add_numbers(manifest["language"], folder)
    if manifest["features"]["context"]:
        _export_context(read_arrays(folder / "context.npz"), folder)
    parts = sorted(file for file in folder.iterdir() if file.suffix in (".npz", ".onnx") or file.name in _TEXT_PARTS)
    files = {part.name: checksum(part) for part in parts if part.name not in _FORMAT_1_ONLY}
    added = {"format": FORMAT, "labels": labels, "files": files}
    added |= dict.fromkeys(["trims", "mends_sizes", "keeps_part_numbers"], False)  # so that its spans stay the same
    added["values"] = with_end_dates(manifest["values"])
    write_json(draft := folder / f"{MANIFEST}.part", manifest | added)
    draft.replace(folder / MANIFEST)


def with_end_dates(values: dict[str, str]) -> dict[str, str]:
    """The hotel starter's check-out is now read from its check-in."""
    return {label: "end_date" if (label, kind) == ("leave_time", "date") else kind for label, kind in values.items()}


def _add_numbers(language: str, folder: Path) -> None:
    """Format 1 found budgets by rule. The classifier that replaces the rules needs none of the user's data."""
    from querycrux.training.numbers.fitting import train_numbers

    train_numbers(language, folder)


def _embeddings(arrays: Arrays) -> Arrays:
    return {name: arrays[name] for name in ("index", "embeddings", "scales")}


def _fill_encoder(encoder: "BiLstm", arrays: Arrays) -> None:
    """Format 1 stored the weights transposed, with the two biases added and the three sigmoid gates halved."""
    import torch

    doubled = np.repeat([2, 2, 1, 2], encoder.lstm.hidden_size)
    weights = {"projection.weight": arrays["projection"].T}
    for way, suffix in enumerate(("l0", "l0_reverse")):
        weights[f"lstm.weight_ih_{suffix}"] = (arrays["input_weights"][way] * doubled).T
        weights[f"lstm.weight_hh_{suffix}"] = (arrays["recurrent_weights"][way] * doubled).T
        weights[f"lstm.bias_ih_{suffix}"] = arrays["input_bias"][way] * doubled
        weights[f"lstm.bias_hh_{suffix}"] = 0 * doubled
    encoder.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})


def _export_context(arrays: Arrays, folder: Path) -> None:
    from querycrux.training.network.bilstm import BiLstm  # torch is slow to import, and seldom needed
    from querycrux.training.network.export import export

    model = BiLstm(arrays["embeddings"].shape[1], arrays["recurrent_weights"].shape[1], arrays["projection"].shape[1])
    _fill_encoder(model, arrays)
    export(model, _embeddings(arrays), folder, CONTEXT, rounded=False)


def _export_attention(arrays: Arrays, label_count: int, folder: Path) -> None:
    import torch

    from querycrux.training.network.attention import AttentionModel
    from querycrux.training.network.export import export

    model = AttentionModel(arrays["embeddings"].shape[1], arrays["recurrent_weights"].shape[1], label_count)
    _fill_encoder(model.encoder, arrays)
    weights = {name: arrays[name] for name in ("lengths", "kinds", "query", "distance_bias", "distances")}
    weights["query"] = arrays["query"] * model.size**0.5
    weights |= {"hidden.weight": arrays["hidden"].T, "hidden.bias": arrays["hidden_bias"]}
    # Format 1 knew no further wanted product, so that role is ruled out.
    weights["output.weight"] = np.pad(arrays["output"].T, ((0, 1), (0, 0)))
    weights["output.bias"] = np.append(arrays["output_bias"], -60)
    model.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()}, strict=False)
    export(model, _embeddings(arrays), folder, ATTENTION, rounded=False)
