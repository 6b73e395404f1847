"""Images as inputs, held against Pillow."""

import models
import numpy as np
import pytest
from PIL import Image, ImageOps

PIXELS = np.random.default_rng(0).integers(0, 256, (12, 20, 3), np.uint8)
PICTURE = Image.fromarray(PIXELS)


def arrives_as(tool, name, array, *flags, declared=None, atol=0.0):
    models.identity(tool.folder / "m.onnx", array.dtype, declared or array.shape)
    np.savez(tool.folder / "want.npz", y=array)
    tolerance = "--rtol", "0", "--atol", str(atol)
    return tool.quick(
        "m.onnx", "--input", f"x={name}", "--expect", "want.npz", *tolerance, *flags
    ).out


def test_layouts_and_scales(tool):
    PICTURE.save(tool.folder / "p.png")
    unit = PIXELS.transpose(2, 0, 1).astype(np.float32) / 255
    out = arrives_as(tool, "p.png", unit[None], declared=["N", 3, "H", "W"], atol=1e-6)
    assert "x from p.png: NCHW, RGB, scaled to 0..1, not resized" in out
    assert "NHWC, RGB, values 0 to 255" in arrives_as(tool, "p.png", np.stack([PIXELS] * 2))
    arrives_as(tool, "p.png", 2 * unit - 1, "--image-scale", "signed", atol=1e-6)
    normalised = np.float32((PIXELS / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225])
    arrives_as(tool, "p.png", normalised, "--image-scale", "imagenet", atol=1e-6)
    arrives_as(tool, "p.png", np.asarray(PICTURE.convert("L"))[None, None], atol=1)


@pytest.mark.parametrize("size", [(7, 5), (45, 31)])
def test_resizing(tool, size):
    PICTURE.save(tool.folder / "p.png")
    resized = np.asarray(PICTURE.resize(size, Image.Resampling.BILINEAR))
    assert f"resized from 20x12 to {size[0]}x{size[1]}" in arrives_as(
        tool, "p.png", resized, atol=1
    )


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        *[("p.png", mode, {}) for mode in ("1", "L", "LA", "P", "RGBA")],
        ("png-in-disguise.jpg", "RGB", {"format": "PNG"}),
        *[("p.jpg", mode, {}) for mode in ("L", "RGB", "CMYK")],
        ("p.jpg", "RGB", {"progressive": True}),
    ],
)
def test_colour_modes(tool, name, mode, options):
    PICTURE.convert(mode).save(tool.folder / name, **options)
    arrives_as(tool, name, np.asarray(Image.open(tool.folder / name).convert("RGB")), atol=2)


def test_sixteen_bits(tool):
    Image.fromarray(PIXELS[..., 0].astype(np.uint16) * 257).save(tool.folder / "p.png")
    arrives_as(tool, "p.png", PIXELS[..., 0])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright(tool, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    PICTURE.save(tool.folder / "p.jpg", exif=exif)
    upright = ImageOps.exif_transpose(Image.open(tool.folder / "p.jpg"))
    arrives_as(tool, "p.jpg", np.asarray(upright), atol=2)


@pytest.mark.parametrize("name", ["p.png", "p.jpg"])
def test_what_is_refused(tool, name):
    path = tool.folder / name
    PICTURE.save(path)
    for dtype, shape, message in [
        ("f4", [5], "no shape for an image"),
        ("f4", [1, 8, 9, 9], "8 channels"),
        ("i1", [3, 9, 9], "cannot hold pixels"),
    ]:
        models.identity(tool.folder / "m.onnx", dtype, shape)
        assert message in tool.refuses("m.onnx", "--input", f"x={name}")
    path.write_bytes(path.read_bytes()[:-60])
    assert "truncated" in tool.refuses("m.onnx", "--input", f"x={name}")
