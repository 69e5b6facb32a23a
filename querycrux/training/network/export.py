"""From a trained torch model to the files that `querycrux.tagging.network` serves."""

import io
import logging
import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.utils import Extractor
from onnxruntime.quantization import quantize_dynamic

from querycrux.base.kernels import Arrays
from querycrux.training.network.attention import AttentionModel
from querycrux.training.network.bilstm import BiLstm

_AXES = {
    "tokens": {0: "length", 1: "texts"},
    **dict.fromkeys(["ends", "kinds"], {0: "candidates"}),  # noqa: RUF024
    **dict.fromkeys(["read", "distances"], {0: "candidates", 1: "length"}),  # noqa: RUF024
}


def export(model: BiLstm | AttentionModel, embeddings: Arrays, folder: Path, name: str, rounded: bool = True) -> None:
    """If `rounded`, the BiLSTM and its projection, which are nearly all of the work, are stored and run in int8."""
    served, stream = deepcopy(model).eval(), io.BytesIO()
    (served.encoder if isinstance(served, AttentionModel) else served).anchor()
    names = {"input_names": model.INPUTS, "output_names": model.OUTPUTS}
    axes = {name: _AXES[name] for name in model.INPUTS}
    with warnings.catch_warnings(action="ignore"):  # only the older exporter keeps an LSTM's length variable
        torch.onnx.export(served, served.example(), stream, dynamo=False, opset_version=17, dynamic_axes=axes, **names)
    graph = onnx.load_from_string(stream.getvalue())
    heavy = [node for node in graph.graph.node if node.op_type == "LSTM" or "projection" in node.name]
    for node in heavy:
        del node.input[4:]  # the LSTM's first states, which are zeros without being computed
    graph = Extractor(onnx.shape_inference.infer_shapes(graph)).extract_model(list(model.INPUTS), list(model.OUTPUTS))
    np.savez(folder / f"{name}_embeddings.npz", allow_pickle=False, **embeddings)
    if not rounded:
        onnx.save(graph, folder / f"{name}.onnx")
        return
    logging.disable(logging.WARNING)  # its advice to preprocess the graph
    try:
        # Weights of 7 bits cannot overflow on a processor without VNNI, so every machine gives the same sums.
        chosen = [node.name for node in heavy]
        quantize_dynamic(graph, folder / f"{name}.onnx", per_channel=True, reduce_range=True, nodes_to_quantize=chosen)
    finally:
        logging.disable(logging.NOTSET)
