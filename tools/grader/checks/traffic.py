"""What the course requires of traffic.py. Any correct solution passes these checks."""

import os
import shutil
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from .context import CheckContext
from .exceptions import Advice, CapturedException, CheckFailure
from .program import expect_check50_compatibility, expect_constants, run_command
from .registry import BEFORE_SUBMITTING, define_check
from .separators import find_separator_lines, import_with_separator
from .traffic_data import IMAGE_SIZES, LABELS, create_image, decode_category, write_dataset
from .values import Description, evaluate_or_none, format_value, is_close

LOAD_CALL = f'load_data("signs"), with {len(LABELS)} images in the directories 0 to 42'
CONSTANTS = {"EPOCHS": 10, "IMG_WIDTH": 30, "IMG_HEIGHT": 30, "NUM_CATEGORIES": 43,
             "TEST_SIZE": 0.4}
SEPARATOR_HINT = "A path separator is hard-coded. The course asks for os.path.join or os.sep."


def reset_constants(module: ModuleType) -> ModuleType:
    """Restore the constants that a student may change, as check50 does, and return `module`."""
    vars(module).update(NUM_CATEGORIES=43, IMG_WIDTH=30, IMG_HEIGHT=30)
    return module


def load_dataset(context: CheckContext, directory: str = "signs",
                 module: ModuleType | None = None) -> Any:
    """Return the result of load_data for the relative path `directory`."""
    load_data = reset_constants(module or context.module).load_data
    return context.call_submission(load_data, write_dataset(directory))


def get_sorted_labels(result: Any) -> Any:
    """Return the labels in a `result` of load_data as sorted ints, or None."""
    return evaluate_or_none(lambda: sorted(map(int, result[1])))


@define_check("load_data")
def check_image_count(context: CheckContext) -> None:
    """returns an image and a label for each file"""
    def passes_with_native_separator() -> bool:
        line_numbers = find_separator_lines(context)
        if not line_numbers:
            return False
        module = import_with_separator(context, os.sep, line_numbers)
        return bool(get_sorted_labels(load_dataset(context, module=module)) == LABELS)

    def passes_with_images_in_working_directory() -> bool:
        shutil.copytree(Path("signs", "1"), ".", dirs_exist_ok=True)
        return bool(get_sorted_labels(load_dataset(context)) == LABELS)

    result = load_dataset(context)
    lengths = evaluate_or_none(lambda: [len(part) for part in result])
    if lengths != [len(LABELS)] * 2:
        labels, actual = get_sorted_labels(result), result
        if lengths and len(lengths) == 2:
            actual = Description(f"{lengths[0]} images and {lengths[1]} labels")
        context.fail_check(LOAD_CALL, f"(images, labels), {len(LABELS)} of each", actual, {
            SEPARATOR_HINT: passes_with_native_separator,
            "It works only on a directory named gtsrb. Use the `data_dir` that is passed in.":
                lambda: get_sorted_labels(load_dataset(context, "gtsrb")) == LABELS,
            "An image is opened by its name alone. os.listdir gives names without their "
            "directory, so join the two with os.path.join.":
                passes_with_images_in_working_directory,
            "The last directory is left out. range(NUM_CATEGORIES) already ends at 42.":
                labels == [label for label in LABELS if label != 42],
            "The directory 0 is left out.": labels == [label for label in LABELS if label != 0],
        })


@define_check("load_data", dependencies=[check_image_count])
def check_image_shapes(context: CheckContext) -> None:
    """resizes each image to a 30 x 30 x 3 array"""
    images, labels = load_dataset(context)
    for image in images:
        if not isinstance(image, np.ndarray):
            context.fail_check(LOAD_CALL, "images as NumPy arrays",
                               Description(f"the type {type(image).__name__}"), {
                "The labels come first. Return (images, labels).":
                    all(np.ndim(label) == 3 for label in labels)})
    shapes = {image.shape for image in images}
    if shapes != {(30, 30, 3)}:
        context.fail_check(LOAD_CALL, "the shape (30, 30, 3)",
                           Description(f"the shapes {format_value(sorted(shapes))}"), {
            "The images keep their own sizes. cv2.resize returns a new array.":
                shapes == {(*size, 3) for size in IMAGE_SIZES}})


@define_check("load_data", dependencies=[check_image_shapes])
def check_image_contents(context: CheckContext) -> None:
    """keeps the content of each image"""
    images, _ = load_dataset(context)
    if sorted(map(decode_category, images)) != LABELS:
        # Enlarging an array in place pads it with zeros, so compare an image that shrinks.
        truncated = np.resize(create_image(0, *IMAGE_SIZES[1]), (30, 30, 3))
        context.fail_check(LOAD_CALL, "each file's image, resized",
                           Description("arrays that show something else"), {
            "NumPy's resize keeps the first values and scrambles the image. Use cv2.resize.":
                any(np.allclose(image * factor, pixels) for image in images
                    for factor in (1, 255.0) for pixels in (truncated, truncated[..., ::-1])),
            "Every pixel is 0. Dividing with `// 255`, or into an array of integers, rounds them "
            "down. Use `image / 255`.": not np.any(images)})


@define_check("load_data", dependencies=[check_image_contents])
def check_labels(context: CheckContext) -> None:
    """labels each image with its directory's number, as an int"""
    def equals_labels(values: list[Any]) -> bool:
        return evaluate_or_none(lambda: list(labels) == values) is True

    images, labels = load_dataset(context)
    categories = list(map(decode_category, images))
    for category, label in zip(categories, labels, strict=True):
        if not isinstance(label, Integral) or label != category:
            names = list(map(str, categories))
            context.fail_check(
                LOAD_CALL, f"the int {category} for an image from the directory {category}",
                Description(format_value(label)), {
                    "The labels are the directories' names, which are strings. Convert them with "
                    "int.": equals_labels(names),
                    "The directories are sorted as strings, so 10 comes before 2. Take the label "
                    "from the name.": equals_labels(list(map(sorted(set(names)).index, names))),
                    "os.listdir gives the directories in no fixed order. Take the label from the "
                    "name.": equals_labels(list(map(os.listdir("signs").index, names))),
                })


@define_check("load_data", dependencies=[check_image_count])
def check_nested_directory(context: CheckContext) -> None:
    """works on a directory inside another directory"""
    def load_labels(directory: str) -> Any:
        result = load_dataset(context, directory)
        if isinstance(result, CapturedException):
            return result
        return evaluate_or_none(lambda: sorted(map(str, result[1])))

    # No path is absolute: on Windows, cv2.imread fails below a user name that has an accent.
    nested_directory = os.path.join("data", "signs")
    expected, actual = load_labels("signs"), load_labels(nested_directory)
    if actual != expected:
        context.fail_check(f"load_data({nested_directory!r}), with the same images",
                           'the labels that load_data("signs") gives', actual)


@define_check("load_data", dependencies=[check_labels])
def check_separators(context: CheckContext) -> None:
    """builds its paths without a hard-coded separator"""
    for line_number in find_separator_lines(context):
        module = context.call_submission(import_with_separator, context, "#", [line_number])
        if isinstance(module, CapturedException):
            continue
        if get_sorted_labels(load_dataset(context, module=module)) != LABELS:
            raise CheckFailure(context.quote_line(line_number), hint=SEPARATOR_HINT)


@define_check("load_data", dependencies=[check_labels])
def check_hidden_file(context: CheckContext) -> None:
    """ignores a hidden file among the directories"""
    Path("signs").mkdir()
    Path("signs", ".DS_Store").write_bytes(b"\0")
    if get_sorted_labels(load_dataset(context)) != LABELS:
        raise Advice("load_data treats everything in data_dir as a category. That works on gtsrb, "
                     "but gtsrb-small also holds a file named .DS_Store. Skip such files.")


def build_model(context: CheckContext) -> Any:
    """Return the result of get_model, for 43 categories and the submission's own image size."""
    vars(context.module)["NUM_CATEGORIES"] = 43
    return context.call_submission(context.module.get_model)


def create_batch(module: ModuleType) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return four dim images, which do not saturate a softmax, and their one-hot labels."""
    shape = 4, getattr(module, "IMG_HEIGHT", 30), getattr(module, "IMG_WIDTH", 30), 3
    return np.random.default_rng(0).random(shape, np.float32), np.eye(43, dtype=np.float32)[:4]


def flatten_layers(layer: Any) -> list[Any]:
    """Return the layers of a model, with those of any nested model."""
    inner_layers = getattr(layer, "layers", [])
    return [leaf for inner in inner_layers for leaf in flatten_layers(inner)] or [layer]


@define_check("get_model")
def check_compilation(context: CheckContext) -> None:
    """returns a compiled Keras model"""
    reset_constants(context.module)
    model = build_model(context)
    if not isinstance(model, tf.keras.Model):
        context.fail_check("get_model()", "a Keras model", model)
    if getattr(model, "optimizer", None) is None or not getattr(model, "loss", None):
        context.fail_check("get_model()", "a model with an optimizer and a loss",
                           Description("one without"), {
            "The model is not compiled. Call its compile method.": not model.compiled})


@define_check("get_model", dependencies=[check_compilation])
def check_layer_count(context: CheckContext) -> None:
    """has two layers or more"""
    reset_constants(context.module)
    model = build_model(context)
    if len(model.layers) < 2:
        context.fail_check("get_model()", "two layers or more, as check50 counts them",
                           len(model.layers), {
            "A model inside another counts as one layer. Return the inner one.":
                len(flatten_layers(model)) > 1})


@define_check("get_model", dependencies=[check_compilation])
def check_output_shape(context: CheckContext) -> None:
    """takes load_data's images, and has an output for each category"""
    actual = model = build_model(context)
    if not isinstance(model, CapturedException):
        images, _ = create_batch(context.module)
        actual = context.call_submission(lambda: tuple(model(images, training=False).shape))
    if actual != (4, 43):
        context.fail_check("the model, on 4 images", "outputs of shape (4, 43)", actual, {
            "The outputs still have a height and a width. Add a Flatten layer before the first "
            "Dense layer.": isinstance(actual, tuple) and len(actual) == 4})


@define_check("get_model", dependencies=[check_output_shape])
def check_training_step(context: CheckContext) -> None:
    """can be fitted to one-hot labels, as in main"""
    images, one_hot_labels = create_batch(context.module)

    def train_on_batch(labels: NDArray[Any]) -> Any:
        model = build_model(context)
        model.jit_compile, model.run_eagerly = False, True  # Faster for one batch
        return context.call_submission(model.train_on_batch, images, labels)

    if isinstance(result := train_on_batch(one_hot_labels), CapturedException):
        context.fail_check("fitting the model to 4 images", "a step of training", result, {
            "The loss or a metric is a sparse one, which needs labels such as 3. The labels from "
            "main are one-hot, so use categorical_crossentropy.":
                lambda: not isinstance(train_on_batch(np.arange(4)), CapturedException)})


@define_check("get_model", dependencies=[check_training_step])
def check_output_activation(context: CheckContext) -> None:
    """gives outputs that its loss can learn from"""
    model = build_model(context)
    images, labels = create_batch(context.module)
    outputs = np.asarray(model(images, training=True))
    if outputs.min() >= 0 and np.allclose(outputs.sum(axis=1), 1, atol=0.01):
        return
    if outputs.min() > 0:
        if getattr(flatten_layers(model)[-1], "activation", None) is tf.keras.activations.sigmoid:
            raise Advice("The last layer is a sigmoid, which scores each category separately. It "
                         "can learn, but a softmax is better when only one category is correct.")
        return

    # An output can be 0 or less. Does the gradient still raise the true category's from there?
    predictions = tf.constant(0.5 - 0.6 * labels)
    with tf.GradientTape() as tape:
        tape.watch(predictions)
        loss = model.compute_loss(images, tf.constant(labels), predictions)
    if not (tape.gradient(loss, predictions).numpy() * labels).sum() < 0:
        context.fail_check(
            "the model, on 4 images during training", "probabilities, as its loss needs them",
            Description(f"outputs from {outputs.min():.2g} to {outputs.max():.2g}"), {
                "A layer such as Dropout comes after the output layer, and changes the "
                "probabilities during training. Move it before the output layer.":
                    np.min(model(images, training=False)) > 0,
                "End with a softmax, or give the loss from_logits=True.": True})


@define_check("get_model", dependencies=[check_training_step])
def check_accuracy_metric(context: CheckContext) -> None:
    """measures its accuracy"""
    images, labels = create_batch(context.module)
    # Three of four predictions are correct. None reaches 0.5, so precision and recall stay at 0.
    predictions = 0.01 + 0.3 * labels[[0, 1, 2, 0]]
    metrics = context.call_submission(build_model(context).compute_metrics, images, labels,
                                      predictions)
    if isinstance(metrics, dict) and not any(is_close(value, 0.75) for value in metrics.values()):
        raise Advice("The model does not measure its accuracy, so main prints none. Pass "
                     'metrics=["accuracy"] to model.compile.')


@define_check("get_model", dependencies=[check_image_shapes, check_output_shape])
def check_rescaling(context: CheckContext) -> None:
    """gets pixels that are scaled down once"""
    model = build_model(context)
    images, _ = context.require_result(context.module.load_data, write_dataset("signs"))
    batch = np.array(images[:8], np.float32)
    model(batch, training=False)  # A model with no Input creates its weights now.
    layers = flatten_layers(model)
    kernel_indices = [index for index, layer in enumerate(layers)
                      if any("kernel" in weight.name for weight in layer.weights)]
    if not kernel_indices:
        return

    first_index = kernel_indices[0]
    original_call = layers[first_index].call
    layer_inputs: list[Any] = []

    def call_and_record(inputs: Any, *arguments: Any, **keywords: Any) -> Any:
        layer_inputs.append(inputs)
        return original_call(inputs, *arguments, **keywords)

    layers[first_index].call = call_and_record
    context.call_submission(model, batch, training=True)
    if not layer_inputs:
        return
    # Normalising straight after the first weights has the same effect as rescaling.
    is_normalised = any("Norm" in type(layer).__name__
                        for layer in layers[first_index:first_index + 2])
    if np.abs(layer_inputs[0]).max() > 200 and not is_normalised:
        raise Advice("The network gets pixels from 0 to 255, and such a network can stay at about "
                     "5% accuracy. Divide them by 255, in load_data or with a Rescaling layer.")
    if 0 < (pixel_range := np.ptp(layer_inputs[0])) < 0.02:
        raise Advice(f"The network gets pixels that differ by at most {pixel_range:.2g}, so it "
                     "learns slowly. Are they divided by 255 twice? Divide either in load_data or "
                     "in the model, and not in both.")


@define_check("main", is_given=True, dependencies=[
    check_nested_directory, check_separators, check_layer_count, check_output_activation])
def check_command(context: CheckContext) -> None:
    """trains, tests and saves the model"""
    called_methods = []
    original_fit, original_evaluate = tf.keras.Model.fit, tf.keras.Model.evaluate

    def fit_one_epoch(model: Any, x: Any, y: Any = None, *_: Any, **keywords: Any) -> Any:
        called_methods.append("fit")
        return original_fit(model, x, y, **keywords | {"epochs": 1})

    def evaluate_and_record(*arguments: Any, **keywords: Any) -> Any:
        called_methods.append("evaluate")
        return original_evaluate(*arguments, **keywords)

    category_count = min(getattr(context.module, "NUM_CATEGORIES", 43), 43)
    with patch.multiple(tf.keras.Model, fit=fit_one_epoch, evaluate=evaluate_and_record):
        command = run_command(context, write_dataset("signs", category_count), "model.h5")
    for method in "fit", "evaluate":
        if method not in called_methods:
            context.fail_check(command, f"main to call model.{method}, as the course wrote it",
                               Description("no such call"))


@define_check(BEFORE_SUBMITTING, is_given=True)
def check_constants(context: CheckContext) -> None:
    """keeps the course's constants"""
    expect_constants(context, CONSTANTS)


@define_check(BEFORE_SUBMITTING, is_given=True, dependencies=[check_image_count, check_compilation])
def check_check50_compatibility(context: CheckContext) -> None:
    """can run inside check50"""
    def use_module(module: ModuleType) -> None:
        reset_constants(module).load_data(write_dataset("signs"))
        module.get_model()

    expect_check50_compatibility(context, use_module)
