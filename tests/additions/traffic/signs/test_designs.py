"""designs.py: the rows that README.md identifies are the networks that it says they are."""

import pytest

from support import PLAIN_DIRECTORY, load_module

pytest.importorskip("tensorflow")

import traffic  # noqa: E402
from signs.designs import EXPERIMENTS, build_model  # noqa: E402


def describe_model(model):
    """Return the configuration of `model`, without its generated names and seeds."""
    layer_configs = [layer.get_config() | {"name": type(layer).__name__, "seed": None}
                     for layer in model.layers]
    return layer_configs, model.loss.get_config(), model.optimizer.get_config() | {"name": ""}


def test_last_experiment_equals_get_model():
    last_model = build_model(list(EXPERIMENTS)[-1], traffic)
    assert describe_model(last_model) == describe_model(traffic.get_model())


def test_depth_experiment_has_parameter_count_of_plain_solution():
    plain_model = load_module(PLAIN_DIRECTORY / "traffic.py").get_model()
    assert build_model("depth", traffic).count_params() == plain_model.count_params()
