"""The networks of README.md's experiments: from the lecture's to get_model, one idea at a time."""

from types import ModuleType
from typing import Any, NamedTuple

from .tensorflow_setup import keras


class TrainingConfig(NamedTuple):
    """An architecture and its training settings. The defaults are the lecture's digit network."""

    crop: bool = False
    crop_margin: int = 4  # The centre crop's width and height are this much less than the image's.
    scaling: str = "none"  # Or "divide", or "standardise"
    filters: tuple[int, ...] = (32,)
    stride: bool = False
    kernel_sizes: tuple[int, ...] = (3, 3, 3)  # By depth. A convolution with a stride has 4.
    pool_size: int = 2
    batch_norm: bool = False
    first_norm: str = "default"  # Or "layer", or "unit"
    use_bias: bool = True  # In every layer before the output
    hidden_units: int = 128
    dropout_before: float = 0  # Before the hidden layer, and after it
    dropout_after: float = 0.5
    schedule: bool = False
    label_smoothing: float = 0
    weight_decay: float = 0


# Each experiment's parent, description, and changes to the parent's TrainingConfig.
# The last one is get_model's network.
EXPERIMENTS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "lecture": ("", "32 filters, a 2x2 pool, 128 hidden units, dropout 0.5", {}),
    "rescale": ("lecture", "divide the pixels by 255", {"scaling": "divide"}),
    "depth": ("rescale", "a second convolution and pool", {"filters": (32, 64)}),
    "pool": ("depth", "3x3 pools", {"pool_size": 3}),
    "hidden": ("depth", "256 hidden units", {"hidden_units": 256}),
    "stride": ("depth", "a stride in place of the first pool", {"stride": True}),
    "third": ("stride", "a third convolution, of 128", {"filters": (32, 64, 128)}),
    "filters": ("third", "a quarter fewer filters", {"filters": (24, 48, 96)}),
    "batch-norm": ("filters", "batch normalisation", {"batch_norm": True}),
    "schedule": ("batch-norm", "a learning rate that falls from 0.004", {"schedule": True}),
    "smoothing": ("schedule", "label smoothing of 0.1", {"label_smoothing": 0.1}),
    "decay": ("smoothing", "weight decay of 0.4", {"weight_decay": 0.4}),
    "dropout": ("decay", "lighter dropout, 0.2, before the hidden layer",
                {"dropout_before": 0.2, "dropout_after": 0}),
    "crop": ("dropout", "random 26x26 crops", {"crop": True}),
    "standardise": ("crop", "standardise each image", {"scaling": "standardise"}),
    "layer-norm": ("standardise", "normalise each position of the first layer",
                   {"first_norm": "layer"}),
    "unit-norm": ("layer-norm", "do that by length alone, and drop the hidden biases",
                  {"first_norm": "unit", "use_bias": False}),
    "smaller": ("unit-norm", "a 24x24 centre crop, a 2x2 second kernel, 64 third filters",
                {"crop_margin": 6, "kernel_sizes": (3, 2, 3), "filters": (24, 48, 64)}),
    "centre": ("smaller", "a 20x20 centre crop, and 96 third filters of 2x2",
               {"crop_margin": 10, "kernel_sizes": (3, 2, 2), "filters": (24, 48, 96)}),
}


def resolve_config(name: str) -> TrainingConfig:
    """Return the configuration of experiment `name`, including the changes that it inherits."""
    parent, _, changes = EXPERIMENTS[name]
    return (resolve_config(parent) if parent else TrainingConfig())._replace(**changes)


def build_model(name: str, solution: ModuleType) -> keras.Model:
    """Return the compiled model of experiment `name`, for the constants in `solution`."""
    config = resolve_config(name)
    model = keras.Sequential([
        *build_preprocessing(config, solution.IMG_HEIGHT, solution.IMG_WIDTH),
        *build_convolutions(config),
        *build_hidden_layer(config),
        keras.layers.Dense(solution.NUM_CATEGORIES, activation="softmax"),
    ])
    learning_rate = 0.001  # Adam's default. With no weight decay, AdamW is Adam.
    if config.schedule:
        learning_rate = keras.optimizers.schedules.CosineDecay(
            0.004, 500 * solution.EPOCHS, alpha=0.01)
    model.compile(keras.optimizers.AdamW(learning_rate, weight_decay=config.weight_decay),
                  keras.losses.CategoricalCrossentropy(label_smoothing=config.label_smoothing))
    return model


def build_preprocessing(config: TrainingConfig, height: int, width: int) -> list[Any]:
    """Return the layers that crop and scale the pixels."""
    layers = keras.layers
    block = [layers.Input((height, width, 3))]
    if config.crop:
        block += [layers.RandomCrop(height - 4, width - 4),
                  layers.CenterCrop(height - config.crop_margin, width - config.crop_margin)]
    if config.scaling == "divide":
        block.append(layers.Rescaling(1 / 255))
    if config.scaling == "standardise":
        block.append(layers.GroupNormalization(groups=1, center=False, scale=False))
    return block


def build_convolutions(config: TrainingConfig) -> list[Any]:
    """Return a convolution block for each of `config.filters`. The first two downsample."""
    layers = keras.layers
    block = []
    for depth, filter_count in enumerate(config.filters):
        kernel_size = config.kernel_sizes[depth]
        if depth == 0 and config.stride:
            block.append(layers.Conv2D(filter_count, 4, strides=2, use_bias=config.use_bias))
        else:
            block.append(layers.Conv2D(filter_count, kernel_size, use_bias=config.use_bias))
            if depth < 2:
                block.append(layers.MaxPooling2D(config.pool_size))
        if depth == 0 and config.first_norm == "layer":
            block += [layers.LayerNormalization(), layers.ReLU()]
        elif depth == 0 and config.first_norm == "unit":
            block += [layers.ReLU(), layers.UnitNormalization()]
        elif config.batch_norm:
            block += [layers.BatchNormalization(momentum=0.9), layers.ReLU()]
        else:
            block.append(layers.ReLU())
    return block


def build_hidden_layer(config: TrainingConfig) -> list[Any]:
    """Return the hidden layer, with its dropout."""
    layers = keras.layers
    block = [layers.Flatten()]
    if config.dropout_before:
        block.append(layers.Dropout(config.dropout_before))
    block.append(layers.Dense(config.hidden_units, use_bias=config.use_bias))
    if config.batch_norm:
        block.append(layers.BatchNormalization(momentum=0.9))
    block.append(layers.ReLU())
    if config.dropout_after:
        block.append(layers.Dropout(config.dropout_after))
    return block
