"""Writes resnet18.onnx and picture.png into the current folder."""

import torch
from PIL import Image
from resnet import Classifier

if __name__ == "__main__":
    torch.onnx.export(
        Classifier().network,
        (torch.rand(1, 3, 224, 224),),
        "resnet18.onnx",
        input_names=["image"],
        output_names=["logits"],
        dynamo=False,
    )
    size = (640, 480)
    views = [(-2.0, -1.2, 1.0, 1.2), (-1.9, -1.1, 0.9, 1.1), (-1.8, -1.0, 0.8, 1.0)]
    bands = [Image.effect_mandelbrot(size, view, 30) for view in views]
    Image.merge("RGB", bands).save("picture.png")
