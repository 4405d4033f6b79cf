"""cross_validation.py: no frame of a held-out sign is used for training."""

import numpy as np
import pytest

pytest.importorskip("tensorflow")

from signs.cross_validation import Examples, assign_folds, split_folds  # noqa: E402


@pytest.mark.parametrize("seed", range(5))
def test_split_folds_never_trains_on_held_out_track(seed):
    tracks = np.random.default_rng(seed).permutation(np.arange(40).repeat(30))
    paths = [f"{track // 4}_{frame}.ppm" for frame, track in enumerate(tracks)]
    # Each frame's index substitutes for its pixels.
    folds = [Examples(indices, tracks[indices] % 4) for indices in assign_folds(paths, tracks % 4)]
    training, test, held_out = (subset.images for subset in split_folds(folds, seed, 0.4))
    assert sorted([*training, *test, *held_out]) == list(range(1200))
    assert len(training) == 720
    assert set(tracks[training]).isdisjoint(tracks[held_out])
    assert set(tracks[held_out] % 4) == {0, 1, 2, 3}
    assert set(held_out).isdisjoint(split_folds(folds, seed + 1, 0.4)[2].images)


def test_assign_folds_rejects_category_with_four_tracks():
    with pytest.raises(ValueError, match="each category needs 5 different signs or more"):
        assign_folds([f"{track}_0.ppm" for track in range(9)], [0] * 5 + [1] * 4)
