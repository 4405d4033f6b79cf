"""A digit model that several test modules share."""

import numpy as np
import pytest

from support import call_main


@pytest.fixture(scope="session")
def mnist_path(tmp_path_factory):
    """Provide the path of synthetic digits in MNIST's format."""
    from digit_extraction import convert_to_mnist
    from digit_support import DIGITS, create_background, draw_digit

    rng = np.random.default_rng(0)
    y = np.array(list(DIGITS) * 8)
    images = (draw_digit(create_background(), digit, size=rng.uniform(60, 300)) for digit in y)
    x = np.uint8([255 * convert_to_mnist(image) for image in images])
    path = tmp_path_factory.mktemp("digits") / "synthetic.npz"
    np.savez(path, x_train=x.repeat(8, 0), y_train=y.repeat(8), x_test=x, y_test=y)
    return path


@pytest.fixture(scope="session")
def model_path(mnist_path):
    """Provide the path of a model that handwriting.py trained on the synthetic digits."""
    tf = pytest.importorskip("tensorflow")
    import handwriting

    tf.keras.utils.set_random_seed(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(handwriting, "MNIST_PATH", mnist_path)
        assert call_main(handwriting, mnist_path.with_name("modèle 七.h5")) == 0
    return mnist_path.with_name("modèle 七.h5")


@pytest.fixture
def recognize_digit(model_path, tmp_path, capsys):
    """Provide a function that returns recognition.py's answer for an image in uneven light."""
    import cv2

    import recognition

    def recognize_image(image, model_path=model_path):
        light = np.linspace(0.7, 1, image.shape[1])[:, None]
        cv2.imwrite(str(tmp_path / "page.jpg"), np.uint8(image * light))
        capsys.readouterr()
        assert call_main(recognition, model_path, tmp_path / "page.jpg") == 0
        return capsys.readouterr().out.strip().partition("page.jpg: ")[2]

    return recognize_image
