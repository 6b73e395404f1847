"""ResNet-18 in PyTorch, as an inferlap target. See README.md."""

from typing import Any

import timm
import torch


class Classifier:
    """Knows nothing of inferlap."""

    def __init__(self) -> None:
        self.network = timm.create_model("hf-hub:timm/resnet18.a1_in1k", pretrained=True).eval()

    def features(self, image: Any) -> Any:
        return self.network.forward_features(image)

    def head(self, features: Any) -> Any:
        return self.network.forward_head(features)


def load(ctx: Any) -> Any:
    torch.set_num_threads(ctx.threads)
    device = ctx.device or "cpu"
    model = Classifier()
    model.network.to(device)
    pixels = ctx.inputs["image"]
    ctx.note("parameters", sum(weights.numel() for weights in model.network.parameters()))

    ctx.wrap(model, "features", "features")
    for layer in ("conv1", "maxpool", "layer1", "layer2", "layer3", "layer4"):
        ctx.wrap(model, f"network.{layer}", layer)

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def call() -> dict[str, Any]:
        with ctx.phase("upload"):
            image = torch.from_numpy(pixels).to(device)
        features = model.features(image)
        with ctx.phase("head"):
            logits = model.head(features)
        with ctx.phase("read back"):
            return {"logits": logits.cpu()}

    return call
