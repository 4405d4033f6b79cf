"""The pretrained model's architecture and optimizer."""

import numpy as np

from ..array_types import Labels, Pixels
from ..label_mappings import SIGN_NAMES
from ..tensorflow_setup import keras
from .augmentation import INPUT_SIZE
from .batches import BATCH_SIZE, generate_batches


def build_model() -> keras.Model:
    """Return a network of five convolutions and a hidden layer, at full resolution."""
    layers = keras.layers

    def create_norm_relu() -> list[keras.layers.Layer]:
        return [layers.BatchNormalization(momentum=0.9, scale=False), layers.ReLU()]

    return keras.Sequential([
        layers.Input((INPUT_SIZE, INPUT_SIZE, 3)),
        layers.Rescaling(1 / 40),
        layers.Activation("softsign"),
        layers.GroupNormalization(groups=1, epsilon=1e-5, center=False, scale=False),
        layers.Conv2D(24, 3, use_bias=False), layers.LayerNormalization(scale=False), layers.ReLU(),
        layers.Conv2D(40, 3, use_bias=False), layers.MaxPooling2D(2), *create_norm_relu(),
        layers.Conv2D(72, 3, use_bias=False), *create_norm_relu(),
        layers.Conv2D(112, 2, use_bias=False), layers.MaxPooling2D(2), *create_norm_relu(),
        layers.Conv2D(176, 3, use_bias=False), *create_norm_relu(),
        layers.Flatten(),
        layers.Dropout(0.25),
        layers.Dense(256, use_bias=False), *create_norm_relu(),
        layers.Dense(len(SIGN_NAMES), activation="softmax"),
    ], name="signs")


def train_model(model: keras.Model, images: Pixels, labels: Labels, epochs: int,
                seed: int) -> None:
    """Fit `model` with a learning rate that warms up for 5% of the steps, then decays to 0."""
    step_count = max(1, len(labels) // BATCH_SIZE)
    warmup_steps = epochs * step_count // 20
    learning_rate = keras.optimizers.schedules.CosineDecay(
        0.0, warmup_target=0.004, warmup_steps=warmup_steps,
        decay_steps=epochs * step_count - warmup_steps,
    )
    model.compile(optimizer=keras.optimizers.AdamW(learning_rate, weight_decay=0.1),
                  loss=keras.losses.CategoricalCrossentropy(label_smoothing=0.02))
    model.fit(generate_batches(images, labels, np.random.default_rng(seed)),
              epochs=epochs, steps_per_epoch=step_count, shuffle=False, verbose=2)
