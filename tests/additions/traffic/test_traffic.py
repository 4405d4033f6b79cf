"""traffic.py: our network, real-world data directories, and saving without data loss."""

import os
import re
import shutil
import struct
import zlib
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from support import PLAIN_DIRECTORY, ROOT, call_main, load_module, load_script, run_script

tf = pytest.importorskip("tensorflow")

import cv2  # noqa: E402

import traffic  # noqa: E402
from signs import datasets, image_io  # noqa: E402

SCRIPT = load_script("traffic/traffic.py")
EXIF_ROTATE_CLOCKWISE = b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
PIXELS = np.random.default_rng(0).integers(0, 256, (41, 37, 3), np.uint8)
OPAQUE_PIXELS = np.dstack([PIXELS, np.full_like(PIXELS[..., 0], 255)])
SKIP_REASON = "damaged, unsupported (such as HEIC or Git LFS), or over 250 megapixels or 1 GB"
NO_ONEDNN_NOTICE = {"TF_ENABLE_ONEDNN_OPTS": "0"}


def load_and_compare(directory):
    """Return load_data's result, after asserting that the other commands load the same data."""
    images, labels = traffic.load_data(str(directory))
    expected = list(datasets.read_dataset(datasets.find_dataset(Path(directory))))
    assert labels == [label for _, _, label in expected]
    assert np.array_equal(images, [resize_image(image) for _, image, _ in expected])
    return images, labels


def resize_image(image):
    return image_io.resize_image(image, 30, 30)


def encode_png_chunk(chunk_type, data):
    checksum = zlib.crc32(chunk_type + data)
    return struct.pack(">I", len(data)) + chunk_type + data + struct.pack(">I", checksum)


def parse_test_accuracy(output):
    return float(re.findall(r"accuracy: ([\d.]+)", output)[-1])


@pytest.fixture(scope="module")
def standalone_run(synthetic_signs, tmp_path_factory):
    """Provide the process and model of a copy of traffic.py, with Keras set to other backends."""
    directory = tmp_path_factory.mktemp("standalone")
    shutil.copy(ROOT / "traffic" / "traffic.py", directory)
    (directory / "seeded.py").write_text(
        "import traffic; traffic.tf.keras.utils.set_random_seed(0); traffic.main()")
    (directory / "keras.json").write_text('{"backend": "torch"}')
    environment = os.environ | NO_ONEDNN_NOTICE | {"KERAS_BACKEND": "jax",
                                                   "KERAS_HOME": str(directory)}
    process = run_script(directory / "seeded.py", synthetic_signs, "model.h5", cwd=directory,
                         env=environment)
    return process, directory / "model.h5"


# ---- get_model ----


def test_get_model_returns_43_probabilities_for_each_image():
    model = traffic.get_model()
    assert (model.input_shape, model.output_shape) == ((None, 30, 30, 3), (None, 43))
    images = np.random.default_rng(0).uniform(0, 255, (4, 30, 30, 3))
    assert np.sum(model(images, training=False), axis=1) == pytest.approx([1] * 4, abs=1e-5)


def test_layer_shapes_match_readme():
    shapes = ["x".join(map(str, layer.output.shape[1:])) for layer in traffic.get_model().layers]
    distinct_shapes = list(dict.fromkeys(["30x30x3", *shapes]))
    assert distinct_shapes == [
        "30x30x3",
        "26x26x3",  # The random crop
        "20x20x3",  # The centre crop
        "9x9x24",  # (20 - 4) / 2 + 1
        "8x8x48",  # 9 - 2 + 1
        "4x4x48",  # The pool
        "3x3x96",  # 4 - 2 + 1
        "864",  # 3 * 3 * 96
        "128",
        "43",
    ]
    readme = (ROOT / "traffic" / "README.md").read_text("utf-8")
    assert f"| Shape | {' | '.join(distinct_shapes)} |" in readme


def test_get_model_accepts_minimum_size_and_rejects_smaller(monkeypatch):
    monkeypatch.setattr(traffic, "IMG_WIDTH", 22)
    assert traffic.get_model().input_shape == (None, 30, 22, 3)
    monkeypatch.setattr(traffic, "IMG_WIDTH", 21)
    with pytest.raises(ValueError, match="must be at least 22"):
        traffic.get_model()


def test_model_learns_despite_constant_images_and_last_batch_of_one(synthetic_signs):
    x, y = map(np.array, traffic.load_data(synthetic_signs))
    train, test = np.split(np.random.default_rng(0).permutation(len(y)), [5 * 32 + 1])
    x[train[0]], x[train[1]] = 0, 255  # Their variance is 0.
    tf.keras.utils.set_random_seed(0)
    model = traffic.get_model()
    model.fit(x[train], np.eye(43)[y[train]], epochs=traffic.EPOCHS, verbose=0)
    assert np.mean(model.predict(x[test], verbose=0).argmax(axis=1) == y[test]) > 0.95


# ---- main ----


@pytest.mark.parametrize("dataset, category_count, training_steps, test_steps, min_accuracy", [
    ("gtsrb-small", 3, 16, 11, 0.99),
    ("gtsrb", 43, 500, 333, 0.996),  # The course's sample run scores 0.9535.
], ids=["gtsrb-small", "gtsrb"])
def test_main_reaches_minimum_accuracy_on_real_data(dataset, category_count, training_steps,
                                                    test_steps, min_accuracy, find_real_data,
                                                    monkeypatch, capsys):
    monkeypatch.setattr(traffic, "NUM_CATEGORIES", category_count)
    tf.keras.utils.set_random_seed(0)
    assert call_main(traffic, find_real_data(f"traffic/{dataset}")) == 0
    *_, last_epoch_line, test_line = capsys.readouterr().out.splitlines()
    assert f"{training_steps}/{training_steps}" in last_epoch_line
    assert test_line.startswith(f"{test_steps}/{test_steps}")
    assert parse_test_accuracy(test_line) >= min_accuracy


def test_standalone_copy_trains_when_keras_is_set_to_another_backend(standalone_run):
    process, _ = standalone_run
    assert process.stderr == "Found 320 images in 8 categories.\n"
    assert "Epoch 10/10" in process.stdout
    assert process.stdout.endswith("Model saved to model.h5.\n")
    assert parse_test_accuracy(process.stdout) > 0.9


def test_main_learns_from_ten_images_per_category_at_another_width(synthetic_signs, tmp_path,
                                                                   monkeypatch, capsys):
    for category in "14", "35":
        (tmp_path / category).mkdir()
        for image in sorted((synthetic_signs / category).iterdir())[:10]:
            shutil.copy(image, tmp_path / category)
    monkeypatch.setattr(traffic, "IMG_WIDTH", 48)
    tf.keras.utils.set_random_seed(0)
    assert call_main(traffic, tmp_path) == 0
    assert parse_test_accuracy(capsys.readouterr().out) > 0.8


def test_main_prints_usage_without_arguments():
    assert call_main(SCRIPT) == "Usage: python traffic.py data_directory [model.h5]"


def test_main_rejects_missing_directory(tmp_path):
    path = tmp_path / "missing"
    assert call_main(SCRIPT, path) == (
        f"Error: {path}: no such directory; `make data` or `ai50 data` gets the data")


def test_main_rejects_empty_directory(tmp_path):
    assert call_main(SCRIPT, tmp_path) == (
        f"Error: {tmp_path}: no usable images; `make data` gets them")


def test_main_rejects_git_lfs_pointer(tmp_path, write_image):
    path = write_image(tmp_path / "0" / "a.ppm")
    path.write_text("version https://git-lfs.github.com/spec/v1\n")
    assert call_main(SCRIPT, tmp_path) == (
        f"Error: {tmp_path}: no usable images; {path} is {SKIP_REASON}")


def test_main_rejects_single_image(tmp_path, write_image):
    write_image(tmp_path / "0" / "a.ppm")
    assert call_main(SCRIPT, tmp_path) == f"Error: {tmp_path}: too few images to train and test"


def test_main_rejects_non_numeric_categories(tmp_path, write_image):
    write_image(tmp_path / "stop" / "a.ppm")
    assert call_main(SCRIPT, tmp_path) == (
        f"Error: {tmp_path}: categories are numbers from 0 to 42, not stop")


def test_main_rejects_several_datasets(tmp_path, write_image):
    first, second = tmp_path / "deeper" / "one", tmp_path / "two"
    for dataset in first, second:
        write_image(dataset / "0" / "a.ppm")
    assert call_main(SCRIPT, tmp_path) == (
        f"Error: several data sets; choose one of {first}, {second}")


def test_main_rejects_image_over_pixel_limit(tmp_path, write_image):
    path = write_image(tmp_path / "0" / "huge.png")
    png = path.read_bytes()
    header = encode_png_chunk(b"IHDR", struct.pack(">II", 16000, 16000) + png[24:29])
    path.write_bytes(png[:8] + header + png[33:])
    # OpenCV reads its limit on import, so this needs a new process.
    process = run_script("traffic/traffic.py", tmp_path, env=os.environ | NO_ONEDNN_NOTICE)
    assert process.returncode == 1
    assert process.stderr == f"Error: {tmp_path}: no usable images; {path} is {SKIP_REASON}\n"


# ---- load_data ----


def test_load_data_matches_plain_solution(find_real_data):
    directory = find_real_data("traffic/gtsrb-small")
    plain = load_module(PLAIN_DIRECTORY / "traffic.py")
    plain.NUM_CATEGORIES = 3
    expected_images, expected_labels = plain.load_data(directory)
    images, labels = load_and_compare(directory)
    assert labels == expected_labels
    assert np.allclose(np.mean(images, axis=0), np.mean(expected_images, axis=0), atol=6)


@pytest.mark.parametrize("name, saved, expected", [
    ("a.PPM", PIXELS, PIXELS),
    ("straße 標識.Png", PIXELS, PIXELS),
    ("16-bit.png", PIXELS.astype(np.uint16) * 257, PIXELS),
    ("16-bit.ppm", PIXELS.astype(np.uint16) * 257, PIXELS),
    ("grayscale.png", PIXELS[..., 0], PIXELS[..., [0, 0, 0]]),
    ("opaque.png", OPAQUE_PIXELS, PIXELS),
    ("constant.JPEG", np.full_like(PIXELS, 90), np.full_like(PIXELS, 90)),
], ids=lambda value: value if isinstance(value, str) else "")
def test_load_data_converts_each_format_to_8_bit_bgr(name, saved, expected, tmp_path, write_image):
    write_image(tmp_path / "0" / name, saved)
    [image], _ = load_and_compare(tmp_path)
    assert image.dtype == np.uint8
    assert np.array_equal(image, resize_image(expected))


@pytest.mark.parametrize("pixels", [PIXELS, OPAQUE_PIXELS], ids=["BGR", "BGRA"])
def test_load_data_applies_exif_rotation_to_png(pixels, tmp_path, write_image):
    path = write_image(tmp_path / "0" / "a.png", np.rot90(pixels))
    png = path.read_bytes()
    path.write_bytes(png[:33] + encode_png_chunk(b"eXIf", EXIF_ROTATE_CLOCKWISE) + png[33:])
    [image], _ = load_and_compare(tmp_path)
    assert np.array_equal(image, resize_image(PIXELS))


def test_load_data_rotates_and_averages_large_jpeg(tmp_path):
    upright = np.random.default_rng(0).integers(0, 100, (1200, 900, 3), np.uint8)
    upright[:600] += 150
    jpeg = cv2.imencode(".jpg", np.rot90(upright))[1].tobytes()
    exif = b"Exif\0\0" + EXIF_ROTATE_CLOCKWISE
    (tmp_path / "0").mkdir()
    (tmp_path / "0" / "phone.jpg").write_bytes(
        jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    [image], _ = load_and_compare(tmp_path)
    assert np.allclose(image[:15], 200, atol=6)
    assert np.allclose(image[15:], 50, atol=6)


@pytest.mark.parametrize("subdirectory", ["", "gtsrb", "Train", "GTSRB/Final_Training/Images"])
def test_load_data_finds_nested_categories_and_ignores_metadata(subdirectory, tmp_path,
                                                                write_image, capsys):
    root = tmp_path / "my dätä"
    dataset = root / subdirectory
    for category in "00014", "2":
        write_image(dataset / category / "a.ppm")
    for name in ".DS_Store", "Thumbs.db", "._a.ppm", "GT-00014.csv":
        for directory in dataset, dataset / "00014":
            (directory / name).write_text("metadata")
    write_image(root / "__MACOSX" / "2" / "._a.ppm")
    assert load_and_compare(root)[1] == [2, 14]
    assert capsys.readouterr().err == "Found 2 images in 2 categories.\n"


def test_load_data_skips_directories_outside_num_categories(tmp_path, write_image, monkeypatch,
                                                            capsys):
    monkeypatch.setattr(traffic, "NUM_CATEGORIES", 3)
    for name in "2", "3", "Test":
        write_image(tmp_path / name / "a.ppm")
    assert traffic.load_data(str(tmp_path))[1] == [2]
    assert capsys.readouterr().err.splitlines()[0] == (
        f"Skipped directories in {tmp_path}: categories are numbers from 0 to 2, not 3, Test")


def test_load_data_skips_and_lists_damaged_images(tmp_path, write_image, capsys):
    write_image(tmp_path / "0" / "valid.ppm", PIXELS)
    sizes = {"empty.ppm": 0, "truncated.jpg": 900, "truncated.png": 900, "truncated.ppm": 900}
    for name, size in sizes.items():
        os.truncate(write_image(tmp_path / "0" / name, PIXELS), size)
    assert traffic.load_data(str(tmp_path))[1] == [0]
    assert capsys.readouterr().err.splitlines() == [
        f"Skipped 4, {SKIP_REASON}:",
        *(f"  {tmp_path / '0' / name}" for name in sizes),
        "Found 1 images in 1 categories.",
    ]


# ---- Saving ----


@pytest.mark.parametrize("name", ["model.h5", "model.keras"])
def test_reloaded_model_gives_identical_predictions(name, standalone_run, tmp_path):
    model = traffic.get_model()
    model.set_weights(tf.keras.models.load_model(standalone_run[1]).get_weights())
    model.optimizer.build(model.trainable_variables)  # As training would have done
    traffic.save_model(model, str(tmp_path / name))
    images = np.random.default_rng(0).integers(0, 256, (8, 30, 30, 3)).astype("float32")
    reloaded = tf.keras.models.load_model(tmp_path / name)
    assert np.array_equal(reloaded(images, training=False), model(images, training=False))


@pytest.mark.parametrize("name, expected", [
    ("model.txt", "model.txt: a model's name must end in .h5 or .keras"),
    ("missing/model.h5", "missing/model.h5: expected a file name in a directory that exists"),
    ("directory.h5", "directory.h5: expected a file name in a directory that exists"),
    ("valid.h5", "no-data: no such directory; `make data` or `ai50 data` gets the data"),
], ids=["suffix", "missing parent", "directory", "valid"])
def test_main_checks_model_path_first_and_creates_no_file(name, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "directory.h5").mkdir()
    assert call_main(SCRIPT, "no-data", name) == f"Error: {expected}"
    assert os.listdir(tmp_path) == ["directory.h5"]


@pytest.mark.parametrize("denied_mode", ["xb", "ab"], ids=["read-only directory", "locked model"])
@pytest.mark.windows
def test_check_model_path_rejects_unwritable_path(denied_mode, tmp_path, monkeypatch):
    def open_or_deny(path, mode):  # Real permissions do not apply to root.
        if mode == denied_mode:
            raise PermissionError(13, "Permission denied")
        return open(path, mode)

    (tmp_path / "model.h5").write_text("old")
    monkeypatch.setattr(traffic, "open", open_or_deny, raising=False)
    with pytest.raises(ValueError, match="model.h5: cannot be written: Permission denied"):
        traffic.check_model_path(str(tmp_path / "model.h5"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("error, expected_type", [
    (OSError("disk full"), ValueError), (KeyboardInterrupt(), KeyboardInterrupt),
], ids=["disk full", "Ctrl-C"])
@pytest.mark.windows
def test_failed_save_keeps_old_model(error, expected_type, tmp_path):
    def save_partially(path):
        path.write_text("partial")
        raise error

    (tmp_path / "model.h5").write_text("old")
    with pytest.raises(expected_type):
        traffic.save_model(Mock(save=save_partially), str(tmp_path / "model.h5"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no POSIX permission bits")
def test_save_model_keeps_permissions_of_replaced_file(tmp_path):
    path = tmp_path / "model.h5"
    path.touch(0o600)
    traffic.save_model(Mock(save=lambda target: target.write_text("new")), str(path))
    assert path.stat().st_mode & 0o777 == 0o600
    assert path.read_text() == "new"
