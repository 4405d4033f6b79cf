"""The names of GTSRB's signs, and the known mappings from a model's outputs to those signs.

An *output* is an index into a model's scores. A *category* is the number of a directory in the
model's training data. A *sign* is an index into SIGN_NAMES.
"""

from typing import NamedTuple

SIGN_NAMES = (
    "Speed limit 20", "Speed limit 30", "Speed limit 50", "Speed limit 60", "Speed limit 70",
    "Speed limit 80", "End of speed limit 80", "Speed limit 100", "Speed limit 120",
    "No overtaking", "No overtaking by trucks", "Priority at next junction", "Priority road",
    "Yield", "Stop", "No vehicles", "No trucks", "No entry", "General danger", "Bend to the left",
    "Bend to the right", "Double bend", "Uneven road", "Slippery road", "Road narrows on the right",
    "Road works", "Traffic lights", "Pedestrians", "Children", "Cyclists", "Snow or ice",
    "Wild animals", "End of all restrictions", "Turn right ahead", "Turn left ahead", "Ahead only",
    "Ahead or right", "Ahead or left", "Keep right", "Keep left", "Roundabout",
    "End of no overtaking", "End of no overtaking by trucks",
)

GTSRB_SIGNS = tuple(range(len(SIGN_NAMES)))  # The sign for each category of gtsrb
SMALL_SIGNS = (14, 37, 0)  # The sign for each category of gtsrb-small


class LabelMapping(NamedTuple):
    """The meaning of a model's outputs."""

    output_categories: tuple[int, ...]  # The category for each output
    category_signs: tuple[int, ...]  # The sign for each category
    detection_threshold: float  # A model has this mapping if it exceeds this accuracy under it.
    note: str = ""  # Shown to the user, below the model's name

    def get_category(self, output: int) -> int:
        """Return the category for `output`. An output beyond the mapping keeps its number."""
        return self.output_categories[output] if output < len(self.output_categories) else output


GTSRB_MAPPING = LabelMapping(GTSRB_SIGNS, GTSRB_SIGNS, 0.6)

# Detection takes the first mapping that matches.
KNOWN_MAPPINGS = (
    GTSRB_MAPPING,
    # Keras's directory loaders sort the directory names as strings.
    LabelMapping(tuple(sorted(GTSRB_SIGNS, key=str)), GTSRB_SIGNS, 0.6,
                 "Its outputs are in alphabetical order (0, 1, 10, 11...); "
                 "they are reported as gtsrb's categories."),
    # Three signs are easily matched by chance, so this threshold is higher.
    LabelMapping((0, 1, 2), SMALL_SIGNS, 0.8, "It knows only the three signs of gtsrb-small."),
)
UNKNOWN_MAPPING = LabelMapping((), (), 0, "Its label mapping is unknown, so signs have no names.")
