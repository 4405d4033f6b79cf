"""Generate training batches that mix augmented photographs with synthetic images."""

from collections.abc import Iterator

import numpy as np

from ..array_types import Labels, Pixels, Probabilities
from ..label_mappings import SIGN_NAMES
from . import ring_signs
from .augmentation import mirror_image, simulate_camera, warp_image
from .backgrounds import create_background

BATCH_SIZE = 64
BACKGROUND_COUNT = 4
# The images in each batch whose target is the uniform distribution: the backgrounds, a sign too
# distant to read, and a sign outside the 43.
NEGATIVE_COUNT = BACKGROUND_COUNT + 2


def generate_batches(images: Pixels, labels: Labels,
                     rng: np.random.Generator) -> Iterator[tuple[Pixels, Probabilities]]:
    """Yield (images, targets) indefinitely, oversampling the rare categories.

    A batch has the negative examples, then one synthetic speed limit, and then photographs.
    """
    weights = np.bincount(labels)[labels] ** -0.5
    empty_rings = images[labels == ring_signs.EMPTY_RING_CATEGORY]
    one_hot, uniform = np.eye(len(SIGN_NAMES)), np.full(len(SIGN_NAMES), 1 / len(SIGN_NAMES))
    while True:
        indices = rng.choice(len(labels), BATCH_SIZE, p=weights / weights.sum())
        backgrounds = [create_background(images[i], rng) for i in indices[:BACKGROUND_COUNT]]
        distant_sign = warp_image(images[indices[BACKGROUND_COUNT]], rng, rng.uniform(0.15, 0.45),
                                  backgrounds[0])
        batch = [*backgrounds, distant_sign]
        speed = str(rng.choice(list(ring_signs.SPEED_CATEGORIES)))
        for text in ring_signs.sample_unknown_text(rng), speed:
            sign = ring_signs.render_text(text, ring_signs.sample_empty_ring(empty_rings, rng), rng)
            batch.append(warp_image(sign, rng, rng.uniform(0.85, 1.35)))
        targets = [uniform] * NEGATIVE_COUNT + [one_hot[ring_signs.SPEED_CATEGORIES[speed]]]

        for i in indices[len(batch):]:
            image, category = mirror_image(images[i], labels[i], rng)
            if rng.random() < 0.1:  # A loose crop
                batch.append(warp_image(image, rng, rng.uniform(0.6, 0.9),
                                        backgrounds[rng.integers(BACKGROUND_COUNT)]))
            else:
                batch.append(warp_image(image, rng, rng.triangular(0.82, 1, 1.35)))
            targets.append(one_hot[category])
        yield (np.array([simulate_camera(image, rng) for image in batch], np.float32),
               np.array(targets, np.float32))
