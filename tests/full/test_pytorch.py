"""Real PyTorch."""

import subprocess

from harness import BUILD, QUICK, ROOT

PYTHON = BUILD / "venv-export/bin/python"


def test_the_resnet_example_agrees_with_its_export(plain_tool):
    example = ROOT / "examples/resnet"
    subprocess.run([PYTHON, example / "export.py"], cwd=plain_tool.folder, check=True)
    flags = ("--input=image=picture.png", "--image-scale=imagenet", f"--python={PYTHON}", "-t1")
    outcome = plain_tool("phases", "resnet18.onnx", example / "resnet.py", *flags, *QUICK)
    torch = outcome.variants[1]
    assert torch["output"]["verdict"] == "match" and torch["placement"] == [{"device": "cpu"}]
    inner = [row["name"] for row in torch["phases"] if row.get("within") == ["features"]]
    assert inner == ["conv1", "maxpool", "layer1", "layer2", "layer3", "layer4"]
    assert "requires_grad" not in outcome.warnings


def test_gradients_threads_and_unusual_tensors(plain_tool):
    source = """
        import torch
        def load(ctx):
            layer, x = torch.nn.Linear(3, 2), torch.arange(6.0).reshape(2, 3)
            return lambda: (layer(x), {"half": x.bfloat16().T}, torch.tensor(True), x[:0])
    """
    outcome = plain_tool.quick(plain_tool.write("t.py", source), "--python", PYTHON, "-t1")
    [variant] = outcome.variants
    assert "inference_mode" in outcome.warnings["requires_grad"]
    assert variant["settings"]["threads"]["effective"] == 1
    assert [(o["name"], o["type"], o["shape"]) for o in variant["outputs"]] == [
        ("output.0", "float32", [2, 2]),
        ("output.1.half", "bfloat16", [3, 2]),
        ("output.2", "bool", []),
        ("output.3", "float32", [0, 3]),
    ]
