"""Write minilm_static_int8.onnx: MiniLM fixed at 512 tokens, with static int8 matrix products.

An NPU needs fixed shapes, and activation ranges that are known before it runs. This calibrates on
random tokens, which is enough to measure speed; calibrate on real text for a model that you ship.
"""

import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_static
from onnxruntime.tools.onnx_model_utils import make_dim_param_fixed

TOKENS = 512


class RandomTokens:
    def __init__(self, batches: int = 4) -> None:
        self.batches = iter(np.random.default_rng(0).integers(30522, size=(batches, 1, TOKENS)))

    def get_next(self) -> dict[str, Any] | None:
        ids = next(self.batches, None)
        if ids is None:
            return None
        return {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }


def main() -> None:
    logging.disable(logging.WARNING)
    model = onnx.load(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    make_dim_param_fixed(model.graph, "batch_size", 1)
    make_dim_param_fixed(model.graph, "sequence_length", TOKENS)
    # Per-channel scales need operator set 13.
    model = onnx.version_converter.convert_version(model, 17)
    weights = {weight.name for weight in model.graph.initializer}
    products = [n.name for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in weights]
    with tempfile.TemporaryDirectory() as folder:
        fixed = Path(folder) / "fixed.onnx"
        onnx.save(model, fixed)
        quantize_static(
            fixed,
            "minilm_static_int8.onnx",
            RandomTokens(),
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=products,
            activation_type=QuantType.QUInt8,
            per_channel=True,
            extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
        )


if __name__ == "__main__":
    main()
