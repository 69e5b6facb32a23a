"""A transformer's matrix products in 8 bits, by ONNX Runtime, which has such kernels for x86 and for ARM."""

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn

MOST_THREADS = 4  # each layer has threads of its own
# Each token is scaled alone, so that its result doesn't depend on the batch. It is given 7 bits, since AVX2 adds two
# products in 16. `sums` holds each output's sum of weights, and gives back what the shift by `low` took away.
_PRODUCT = """
<ir_version: 8, opset_import: ["": 17]>
product (float[rows, inputs] x) => (float[rows, outputs] y) <float least = {1e-6}, float top = {127}, float one = {1}> {
    low = ReduceMin<axes = [1]>(x)
    high = ReduceMax<axes = [1]>(x)
    range = Sub(high, low)
    spread = Max(range, least)
    step = Div(spread, top)
    inverse = Reciprocal(step)
    shifted = Sub(x, low)
    levels = Mul(shifted, inverse)
    small = QuantizeLinear(levels, one)
    whole = MatMulInteger(small, weights)
    floats = Cast<to = 1>(whole)
    unscaled = Mul(floats, scales)
    scaled = Mul(unscaled, step)
    shift = Gemm(low, sums, bias)
    y = Add(scaled, shift)
}
"""


def quantize(model: nn.Module) -> None:
    """Makes its linear layers about twice as fast, for inference on a CPU."""
    for module in list(model.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, Int8Linear(child))


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        exact = linear.weight.detach().numpy().T
        scales = np.maximum(np.abs(exact).max(0), 1e-9) / 127
        weights = np.rint(exact / scales).astype(np.int8)
        bias = np.zeros_like(scales) if linear.bias is None else linear.bias.detach().numpy()
        sums = weights.sum(0, dtype=np.float32, keepdims=True) * scales
        model = onnx.parser.parse_model(_PRODUCT)
        for name, array in {"weights": weights, "scales": scales, "sums": sums, "bias": bias}.items():
            model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = min(torch.get_num_threads(), MOST_THREADS), False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def forward(self, inputs: Tensor) -> Tensor:
        (outputs,) = self._session.run(None, {"x": inputs.flatten(0, -2).numpy()})
        return torch.from_numpy(outputs).unflatten(0, inputs.shape[:-1])
