"""The networks that circle.py trains."""

import numpy as np

import circle
import descent


def test_three_hidden_units_learn_to_enclose_a_circle():
    rng = np.random.default_rng(0)
    networks = circle.train_networks(*circle.generate_points(200, rng), rng).values()
    new_points = circle.generate_points(1000, rng)
    none, two, three = (circle.count_errors(network, *new_points) for network in networks)
    assert none > 250 > two > 50 > three

    # Further out, one line and a band still take in some directions, and three lines none.
    angles = np.radians(np.arange(360))
    ring = 5 * np.column_stack([np.cos(angles), np.sin(angles)])
    assert [any(descent.predict(network, ring) > 0.5) for network in networks] == [
        True, True, False]
