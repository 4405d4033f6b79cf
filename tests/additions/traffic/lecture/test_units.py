"""units.py, compared with Keras and run as a command."""

import numpy as np
import pytest

import units
from support import call_main


def test_layers_agree_with_keras(seeded_rng):
    pytest.importorskip("tensorflow")
    from keras import layers

    image, kernel = seeded_rng.normal(size=(9, 12)), seeded_rng.normal(size=(3, 3))
    convolution, dense = layers.Conv2D(1, 3, use_bias=False), layers.Dense(1)
    convolution.build((None, 9, 12, 1))
    convolution.set_weights([kernel[..., None, None]])
    for actual, layer in ((units.convolve(image, kernel), convolution),
                        (units.max_pool(image), layers.MaxPooling2D(2))):
        assert np.allclose(actual, np.squeeze(layer(image[None, ..., None])), atol=1e-5)
    dense.build((None, 3))
    dense.set_weights([kernel[0, :, None], np.array([0.3])])
    inputs = image[:, :3]
    assert list(units.compute_unit(inputs, kernel[0], 0.3)) == list(np.ravel(dense(inputs)) >= 0)


def test_main_trains_and_plots_the_circle_networks(saved_figures, tmp_path, capsys):
    assert call_main(units, "--plot", tmp_path / "circle.png") == 0
    figure = saved_figures[0]
    output = capsys.readouterr().out
    assert "Three hidden units: 0 wrong" in output
    assert "batch 100, updates 100" in output
    assert figure.axes[2].get_title() == "Three hidden units: 0 of 200 wrong"
    assert len(figure.legends[0].get_texts()) == 4
