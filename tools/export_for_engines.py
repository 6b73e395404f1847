"""Export ResNet-18, MiniLM and SmolLM2 for the other engines, each with its makers' own tool."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download


def resnet18() -> Any:
    import timm

    return timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True).eval()


def minilm() -> Any:
    import transformers

    class Encoder(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.model = transformers.BertModel.from_pretrained(
                "sentence-transformers/all-MiniLM-L6-v2", attn_implementation="eager"
            )

        def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any) -> Any:
            return self.model(input_ids, attention_mask, token_type_ids).last_hidden_state

    ids = torch.randint(1000, (1, 16))
    length = torch.export.Dim("sequence_length", max=256)
    return torch.export.export(
        Encoder().eval(),
        (ids, torch.ones_like(ids), torch.zeros_like(ids)),
        dynamic_shapes=[{1: length}] * 3,
    )


def save_pte(program: Any, path: Path) -> None:
    from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
    from executorch.exir import to_edge_transform_and_lower

    lowered = to_edge_transform_and_lower(program, partitioner=[XnnpackPartitioner()])
    path.write_bytes(lowered.to_executorch().buffer)


def save_channels_last_tflite(path: Path) -> None:
    import litert_torch

    model = litert_torch.to_channel_last_io(resnet18(), args=[0]).eval()
    litert_torch.convert(model, (torch.rand(1, 224, 224, 3),)).export(str(path))


def save_genai(path: Path) -> None:
    source = snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "model.safetensors"]
    )
    options = ["--input", source, "--precision", "fp32", "--execution_provider", "cpu"]
    places = ["--output", str(path), "--cache_dir", str(path / "cache")]
    builder = [sys.executable, "-m", "onnxruntime_genai.models.builder"]
    subprocess.run([*builder, *options, *places], check=True, stdout=sys.stderr)


PICTURE = (torch.rand(1, 3, 224, 224),)
MAKERS: dict[str, Callable[[Path], None]] = {
    "resnet18.pt2": lambda path: torch.export.save(torch.export.export(resnet18(), PICTURE), path),
    "resnet18.tflite": save_channels_last_tflite,
    "minilm.pt2": lambda path: torch.export.save(minilm(), path),
    "minilm.pte": lambda path: save_pte(minilm(), path),
    "smollm2-genai": save_genai,
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in MAKERS.items():
        if not (folder / name).exists():
            make(folder / f"partial-{name}")
            (folder / f"partial-{name}").rename(folder / name)
