"""How far real quantized models' outputs are from the originals', beside broken models'.

These are the measurements behind the verdict `close`. Run `make setup-full` first.
"""

import json
import logging
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import numpy_helper
from onnxruntime import quantization
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.transformers.float16 import convert_float_to_float16

BUILD = Path(__file__).resolve().parent.parent / "build"
Change = Callable[[Path, Path], Any]


def half(source: Path, target: Path) -> None:
    onnx.save(convert_float_to_float16(onnx.load(source), keep_io_types=True), target)


def int8_weights(source: Path, target: Path) -> None:
    weights = quantization.QuantType.QUInt8
    quantization.quantize_dynamic(source, target, weight_type=weights, per_channel=False)


def int8_per_channel(source: Path, target: Path) -> None:
    quantization.quantize_dynamic(source, target, per_channel=True, op_types_to_quantize=["MatMul"])


def int8_static(source: Path, target: Path) -> None:
    class Images:
        def __init__(self) -> None:
            random = np.random.default_rng(0)
            self.images = iter(random.random((8, 1, 3, 224, 224), np.float32))

        def get_next(self) -> dict[str, Any] | None:
            image = next(self.images, None)
            return None if image is None else {"image": image}

    quantization.quantize_static(source, target, Images(), per_channel=True)


def int4(source: Path, target: Path) -> None:
    quantizer = MatMulNBitsQuantizer(onnx.load(source), block_size=32)
    quantizer.process()
    onnx.save(quantizer.model.model, target)


def broken(damage: Callable[[Any], Any], every: int) -> Change:
    """Damages one in `every` of the large weights; the middle one, if there are fewer."""

    def change(source: Path, target: Path) -> None:
        model = onnx.load(source)
        weights = [w for w in model.graph.initializer if len(w.dims) > 1 and np.prod(w.dims) > 1e4]
        for weight in weights[min(every, len(weights)) // 2 :: every]:
            values = damage(numpy_helper.to_array(weight)).astype(np.float32)
            weight.CopyFrom(numpy_helper.from_array(values, weight.name))
        onnx.save(model, target)

    return change


def shuffled(values: Any) -> Any:
    return np.random.default_rng(0).permutation(values.ravel()).reshape(values.shape)


TEXT: dict[str, Change] = {"int8 per channel": int8_per_channel, "int4": int4}
COMMON: dict[str, Change] = {
    "fp16": half,
    "int8 per tensor": int8_weights,
    "broken: one weight shuffled": broken(shuffled, 1000),
    "broken: every fourth weight doubled": broken(lambda values: 2 * values, 4),
    "broken: all weights shuffled": broken(shuffled, 1),
}


def pairs(scratch: Path) -> Iterator[tuple[str, str, Path, Path]]:
    minilm, published = (
        Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{name}.onnx"))
        for name in ("model", "model_quantized")
    )
    yield "MiniLM", "int8, as published", minilm, published
    originals: list[tuple[str, Path, dict[str, Change]]] = [
        ("MiniLM", minilm.resolve(), TEXT),
        ("DistilBERT", BUILD / "models" / "distilbert.onnx", TEXT),
        ("DistilGPT-2", BUILD / "models" / "distilgpt2.onnx", TEXT),
        ("ResNet-18", BUILD / "models" / "resnet18.onnx", {"int8 static": int8_static}),
    ]
    for name, original, own in originals:
        for label, change in (own | COMMON).items():
            change(original, scratch / "changed.onnx")
            yield name, label, original, scratch / "changed.onnx"


def main() -> None:
    logging.disable(logging.WARNING)
    print("| Model | Change | Cosine | Relative error | Verdict |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, label, original, changed in pairs(Path(scratch)):
            flags = ["--launches", "1", "--warmup", "0", "--runs", "1", "--json", "-"]
            ran = subprocess.run(
                [BUILD / "inferlap", original, changed, *flags], capture_output=True
            )
            variant = json.loads(ran.stdout)["variants"][1]
            output = variant.get("output", {})
            figures = [f"{output.get(key, np.nan):.3f}" for key in ("cosine", "relative_error")]
            verdict = variant.get("error") or output["verdict"]
            print("|", " | ".join([name, label, *figures, verdict]), "|", flush=True)


if __name__ == "__main__":
    main()
