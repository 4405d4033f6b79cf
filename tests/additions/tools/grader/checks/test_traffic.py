"""Edit the plain traffic.py as students do: each mistake must fail, and each legal edit pass."""

import pytest

from grader.checks.registry import BEFORE_SUBMITTING
from grader_support import (
    assert_fails_first,
    assert_passes,
    list_legal_edits,
    list_mistakes,
    requires_tensorflow,
)

pytestmark = requires_tensorflow

DIRECTORY = "os.path.join(data_dir, str(category))"
CATEGORY_LOOP = f"for category in range(NUM_CATEGORIES):\n        folder = {DIRECTORY}"
LISTED = "for {}:\n        folder = os.path.join(data_dir, entry)"
RESIZE = "cv2.resize(image, (IMG_WIDTH, IMG_HEIGHT))"
SOFTMAX = ', activation="softmax"'
LOSS = '"categorical_crossentropy"'
RESCALE = "layers.Rescaling(1 / 255),"

# By the function that fails first: part of its hint (None for no hint), then pairs of correct and
# wrong code.
MISTAKES = {
    "load_data": [
        ("own sizes", RESIZE, "image"),
        ("scrambles", RESIZE, "np.resize(image, (IMG_WIDTH, IMG_HEIGHT, 3))"),
        (None, RESIZE, f"{RESIZE}[..., 0]"),
        ("Every pixel is 0", RESIZE, f"{RESIZE} // 255"),
        ("name alone", "os.path.join(folder, name)", "name"),
        ("is None", "    return images, labels", ""),
        ("are strings", "labels.append(category)", "labels.append(str(category))"),
        ("10 comes before 2", CATEGORY_LOOP,
         LISTED.format("category, entry in enumerate(sorted(os.listdir(data_dir)))")),
        (None, "labels.append(category)", "labels.insert(0, category)"),
        (None, "os.listdir(folder)", "os.listdir(folder)[1:]"),
        ("last directory", "range(NUM_CATEGORIES)", "range(NUM_CATEGORIES - 1)"),
        ("directory 0", "range(NUM_CATEGORIES)", "range(1, NUM_CATEGORIES)"),
        ("labels come first", "return images, labels", "return labels, images"),
        ("`data_dir`", DIRECTORY, 'os.path.join("gtsrb", str(category))'),
        ("separator", DIRECTORY, r'data_dir + "\\" + str(category)'),
        ("separator", DIRECTORY, 'f"{data_dir}/{category}"'),
        (None, "labels.append(category)", "labels.append(int(folder.split(os.sep)[1]))"),
    ],
    "get_model": [
        ("sparse", LOSS, '"sparse_categorical_crossentropy"'),
        (None, "Dense(NUM_CATEGORIES,", "Dense(42,"),
        ("End with a softmax", SOFTMAX, ""),
        ("End with a softmax", SOFTMAX, ', activation="relu"'),
        ("after the output layer", SOFTMAX, f"{SOFTMAX}), layers.Dropout(0.2"),
        ("Add a Flatten", "layers.Flatten(),", ""),
        ("not compiled", "model.compile(", "dict("),
        ("is None", "    return model", ""),
        ("inside another", "    model.compile(",
         "    model = tf.keras.Sequential([model])\n    model.compile("),
    ],
    BEFORE_SUBMITTING: [  # Only Traffic's server has Python 3.14.
        ("dataclass", "import os\n", "from __future__ import annotations\nimport os, dataclasses\n"
                                     "@dataclasses.dataclass\nclass Sign:\n    label: int\n"),
    ],
    "main": [
        (None, "model.save(", "model.sav("),
        (None, "model.evaluate(x_test, y_test, verbose=2)", "print('accuracy: 0.99')"),
    ],
}

# Part of the advice (None for no advice), then pairs of original and edited code.
LEGAL_EDITS = [
    (".DS_Store", CATEGORY_LOOP,
     LISTED.format("entry in os.listdir(data_dir)") + "; category = int(entry)"),
    (None, RESIZE, f"{RESIZE}[..., ::-1] / 255", RESCALE, ""),
    (None, RESIZE, f"({RESIZE} - image.mean()) / image.std()", RESCALE, ""),
    (None, "return images, labels", "return np.array(images), np.array(labels)"),
    (None, "    images, labels = [], []", "    images, labels = [], []; os.chdir(data_dir)",
     DIRECTORY, "str(category)"),
    (None, "import os\n", "import os, re\n",
     "labels.append(category)", r'labels.append(int(re.findall(r"\d+", folder)[-1]))'),
    (None, "        for name", '        print(f"{category}/43")\n        for name'),
    (None, "os.listdir(folder)", "[path.name for path in __import__('pathlib').Path(data_dir)"
                                 ".glob(f'{category}/*.ppm')]"),
    ("Divide them by 255", RESCALE, ""),
    (None, RESCALE, "", RESIZE, f"{RESIZE} / 255"),
    ("sigmoid", SOFTMAX, ', activation="sigmoid"'),
    (None, SOFTMAX, "", LOSS, "tf.keras.losses.CategoricalCrossentropy(from_logits=True)"),
    ("twice", RESIZE, f"{RESIZE} / 255"),
    (None, "layers.Input((IMG_HEIGHT, IMG_WIDTH, 3)),", "",
     '"accuracy"', 'tf.keras.metrics.CategoricalAccuracy(name="score")'),
    ("its accuracy", ', metrics=["accuracy"]', ""),
    ("its accuracy", '"accuracy"', "tf.keras.metrics.Recall()"),
    ("IMG_WIDTH = 30, IMG_HEIGHT = 30, NUM_CATEGORIES = 43", "IMG_WIDTH = 30\nIMG_HEIGHT = 30",
     "IMG_WIDTH = IMG_HEIGHT = 32", "Input((IMG_HEIGHT, IMG_WIDTH,", "Input((32, 32,",
     "NUM_CATEGORIES = 43", "NUM_CATEGORIES = 3"),
]


@pytest.mark.parametrize("source, function, hint", list_mistakes("traffic", MISTAKES))
def test_mistake_fails_with_its_own_hint_or_none(source, function, hint, grades):
    assert_fails_first(grades[source].result(), function, hint)


@pytest.mark.parametrize("source, advice", list_legal_edits("traffic", LEGAL_EDITS))
def test_legal_edit_passes(source, advice, grades):
    assert_passes(grades[source].result(), advice)
