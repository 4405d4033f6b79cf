"""The Traffic commands without TensorFlow, and their settings for TensorFlow and Keras."""

import os

import pytest

from support import ROOT, run_script

pytest.importorskip("cv2")


@pytest.fixture
def run_without_tensorflow(sign_dataset, stop_path, tmp_path):
    """Provide a function that runs a Traffic command in which TensorFlow cannot be imported."""
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.modules.update(tensorflow=None, keras=None, h5py=None)")
    placeholders = {"IMAGE": stop_path, "DATA": sign_dataset}

    def run_command(command):
        arguments = [placeholders.get(word, word) for word in f"traffic/{command}".split()]
        return run_script(*arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})

    return run_command


@pytest.mark.parametrize("command, expected", [
    ("predict.py IMAGE", ".ppm: Stop (14) "), ("evaluate.py DATA", "Accuracy: 100.00% (48 of 48)"),
])
def test_pretrained_model_runs_without_tensorflow(command, expected, run_without_tensorflow):
    result = run_without_tensorflow(command)
    assert result.returncode == 0
    assert expected in result.stdout


@pytest.mark.parametrize("command", [
    "predict.py IMAGE --model a.h5", "predict.py IMAGE --explain a.png", "traffic.py DATA",
    "experiments.py DATA", "rebuild.py DATA a.keras",
])
def test_missing_tensorflow_is_reported_with_a_remedy(command, run_without_tensorflow):
    result = run_without_tensorflow(command)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert result.stderr.endswith("so install the project with Python 3.14.\n")


def test_keras_3_runs_on_tensorflow_despite_the_user_settings(keras, tmp_path):
    (tmp_path / "keras.json").write_text('{"backend": "torch"}')
    (tmp_path / "tf_keras.py").write_text("raise SystemExit('legacy Keras was imported')")
    (tmp_path / "script.py").write_text(
        "from signs.tensorflow_setup import tf\n"
        "print(tf.keras.__version__, tf.keras.backend.backend())")
    result = run_script(tmp_path / "script.py", env=os.environ | {
        "KERAS_HOME": str(tmp_path), "KERAS_BACKEND": "jax", "TF_USE_LEGACY_KERAS": "1",
        "PYTHONPATH": str(ROOT / "traffic")})
    assert result.stdout == f"{keras.__version__} tensorflow\n", result.stderr


@pytest.mark.parametrize("command, expected", [
    ("experiments.py missing", "None"), ("rebuild.py missing a.keras", "None"),
    ("lecture/handwriting.py missing.npz", "None"),
    ("predict.py IMAGE --model missing.h5", "0"), ("lecture/recognition.py missing.h5", "0"),
])
def test_onednn_is_disabled_only_for_inference(command, expected, keras, stop_path, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import atexit, os\n"
        "atexit.register(lambda: print(os.environ.get('TF_ENABLE_ONEDNN_OPTS')))")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    environment.pop("TF_ENABLE_ONEDNN_OPTS", None)
    arguments = [stop_path if word == "IMAGE" else word for word in f"traffic/{command}".split()]
    result = run_script(*arguments, cwd=tmp_path, env=environment)
    assert (result.returncode, result.stdout) == (1, f"{expected}\n")
