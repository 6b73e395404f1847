"""Export real models from Hugging Face to ONNX, for the full tests and the benchmarks."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers


class Wrapper(torch.nn.Module):  # type: ignore[misc]
    """Gives a model a signature of plain tensors."""

    def __init__(self, model: Any, function: Callable[..., Any]) -> None:
        super().__init__()
        self.model, self.function = model, function

    def forward(self, *tensors: Any) -> Any:
        return self.function(*tensors)


def export(module: Any, path: Path, inputs: dict[str, Any], outputs: list[str], axes: Any) -> None:
    with torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )


def resnet18(path: Path) -> None:
    import timm

    model = timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True)
    axes = {"image": {0: "batch", 2: "height", 3: "width"}}
    export(model, path, {"image": torch.rand(1, 3, 224, 224)}, ["logits"], axes)


def distilgpt2(path: Path) -> None:
    """With its key-value cache as inputs and outputs, named as Optimum names them."""
    model = transformers.GPT2LMHeadModel.from_pretrained(
        "distilbert/distilgpt2", attn_implementation="eager"
    )
    entries = [f"{i}.{kind}" for i in range(model.config.n_layer) for kind in ("key", "value")]

    def step(input_ids: Any, attention_mask: Any, position_ids: Any, *past: Any) -> Any:
        cache = transformers.DynamicCache()
        for layer in range(model.config.n_layer):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        logits = model(
            input_ids,
            attention_mask=attention_mask,
            position_ids=position_ids,
            past_key_values=cache,
        ).logits
        return logits, *[tensor for layer in cache.layers for tensor in (layer.keys, layer.values)]

    inputs = {
        "input_ids": torch.randint(1000, (1, 5)),
        "attention_mask": torch.ones(1, 8, dtype=torch.long),
        "position_ids": torch.arange(3, 8)[None],
    }
    axes = {name: {0: "batch_size", 1: "sequence_length"} for name in inputs}
    axes["attention_mask"][1] = "past_sequence_length + 1"
    for entry in entries:
        inputs[f"past_key_values.{entry}"] = torch.rand(1, 12, 3, 64)
        axes[f"past_key_values.{entry}"] = {0: "batch_size", 2: "past_sequence_length"}
    export(Wrapper(model, step), path, inputs, ["logits", *(f"present.{e}" for e in entries)], axes)


def distilbert(path: Path) -> None:
    model = transformers.DistilBertModel.from_pretrained(
        "distilbert/distilbert-base-uncased", attn_implementation="eager"
    )
    inputs = {
        "input_ids": torch.randint(1000, (1, 8)),
        "attention_mask": torch.ones(1, 8, dtype=torch.long),
    }
    axes = {name: {0: "batch_size", 1: "sequence_length"} for name in inputs}
    encode = Wrapper(model, lambda ids, mask: model(ids, mask).last_hidden_state)
    export(encode, path, inputs, ["last_hidden_state"], axes)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for make in (resnet18, distilgpt2, distilbert):
        target = folder / f"{make.__name__}.onnx"
        if not target.exists():
            make(target.with_suffix(".partial"))
            target.with_suffix(".partial").rename(target)
