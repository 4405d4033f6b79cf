"""Type aliases for the data that passes between these modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]  # An image or a batch of images: BGR, 0 to 255, unless stated otherwise
Probabilities = NDArray[Any]  # A row for each image, and a column for each output
Labels = NDArray[np.intp]  # The category of each image
CategoryPair = tuple[int, int]  # An image's label and its predicted category
