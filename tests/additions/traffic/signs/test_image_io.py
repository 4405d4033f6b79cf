"""Finding and reading image files."""

import os
import struct
import zlib

import numpy as np
import pytest

from support import run_script

cv2 = pytest.importorskip("cv2")

from PIL import Image  # noqa: E402

from signs.image_io import expand_image_argument, read_image, resize_image  # noqa: E402

PIXELS = np.random.default_rng(0).integers(0, 256, (41, 37, 3), np.uint8)
OPAQUE_PIXELS = np.dstack([PIXELS, np.full_like(PIXELS[..., 0], 255)])


def save_rotated(pixels, path):
    """Write RGB `pixels` rotated counterclockwise, with the EXIF orientation that undoes that."""
    exif = Image.Exif()
    exif[0x112] = 6
    Image.fromarray(np.rot90(pixels)).save(path, exif=exif)
    return str(path)


@pytest.mark.parametrize("name, saved, expected", [
    ("a.PPM", PIXELS, PIXELS),
    ("straße 標識.Png", PIXELS, PIXELS),
    ("16-bit.png", PIXELS.astype(np.uint16) * 257, PIXELS),
    ("16-bit.ppm", PIXELS.astype(np.uint16) * 257, PIXELS),
    ("gray.png", PIXELS[..., 0], PIXELS[..., [0, 0, 0]]),
    ("opaque.png", OPAQUE_PIXELS, PIXELS),
    ("uniform.JPEG", np.full_like(PIXELS, 90), np.full_like(PIXELS, 90)),
], ids=lambda value: value if isinstance(value, str) else "")
def test_read_image_returns_8_bit_bgr(name, saved, expected, write_image, tmp_path):
    image = read_image(str(write_image(tmp_path / name, saved)))
    np.testing.assert_array_equal(image, expected, strict=True)


@pytest.mark.parametrize("suffix", [".png", ".webp", ".gif", ".tiff"])
def test_read_image_composites_transparency_over_gray(suffix, tmp_path):
    alphas = [0, 255, 255 if suffix == ".gif" else 128]
    pixels = np.uint8([[[200, 40, 0, alpha] for alpha in alphas]] * 4)
    Image.fromarray(pixels).save(tmp_path / f"a{suffix}", lossless=True)
    expected = np.array([127 + (np.array([0, 40, 200]) - 127) * alpha / 255 for alpha in alphas])
    assert read_image(str(tmp_path / f"a{suffix}"))[0] == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("pixels", [PIXELS, OPAQUE_PIXELS], ids=["RGB", "RGBA"])
def test_read_image_applies_png_orientation(pixels, tmp_path):
    assert np.array_equal(read_image(save_rotated(pixels, tmp_path / "a.png")), PIXELS[..., ::-1])


def test_large_rotated_jpeg_is_upright_and_resized_without_aliasing(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 100, (1200, 900, 3), np.uint8)
    pixels[:600] += 150
    image = resize_image(read_image(save_rotated(pixels, tmp_path / "a.jpg")), 30, 30)
    np.testing.assert_allclose(image[:15].astype(int), 200, atol=6)
    np.testing.assert_allclose(image[15:].astype(int), 50, atol=6)


@pytest.mark.parametrize("suffix", [".ppm", ".png", ".jpg"])
def test_read_image_rejects_a_truncated_file(suffix, write_image, tmp_path):
    os.truncate(path := write_image(tmp_path / f"a{suffix}", PIXELS), 900)
    with pytest.raises(ValueError, match="damaged, or not an image$"):
        read_image(str(path))


@pytest.mark.parametrize("data, message", [
    (b"", "damaged, or not an image"),
    (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC and HEIF are not supported"),
    (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
], ids=["empty", "HEIC", "Git LFS"])
def test_read_image_names_the_cause_of_a_failure(data, message, tmp_path):
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(ValueError, match=f"a.png: {message}"):
        read_image(str(tmp_path / "a.png"))


def test_image_over_the_pixel_limit_is_rejected(write_image, tmp_path):
    png = write_image(path := tmp_path / "a.png").read_bytes()
    header = png[12:16] + struct.pack(">II", 16000, 16000) + png[24:29]
    path.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    # A subprocess, because OpenCV reads its limit on import.
    result = run_script("traffic/predict.py", path)
    assert result.stderr.endswith("a.png: damaged, or larger than the limit of 250 megapixels\n")


def test_directory_expands_to_its_images_recursively(write_image, tmp_path):
    paths = [str(write_image(tmp_path / name)) for name in ("a.JPG", "nested/b.png")]
    (tmp_path / "notes.md").touch()
    (tmp_path / "._a.JPG").touch()
    assert expand_image_argument(str(tmp_path)) == paths


@pytest.mark.windows
def test_pattern_expands_with_literal_brackets(write_image, tmp_path):
    directory = tmp_path / "trip [1]"
    paths = [str(write_image(directory / name)) for name in ("a.ppm", "b.ppm")]
    assert expand_image_argument(str(directory / "*.ppm")) == paths
    assert expand_image_argument(str(directory / "*.gif")) == [str(directory / "*.gif")]
