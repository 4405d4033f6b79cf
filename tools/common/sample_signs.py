"""Draw synthetic signs, for tests and for machines that cannot download the real data."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

RED, BLUE, YELLOW = (30, 30, 200), (170, 80, 10), (20, 190, 240)
WHITE, BLACK = (240, 240, 240), (20, 20, 20)

# The GTSRB categories that draw_sign imitates.
CATEGORIES = (2, 12, 13, 14, 15, 17, 35, 38)


def write_signs(directory: Path, images_per_category: int = 120, seed: int = 0) -> None:
    """Write synthetic signs, rotated, shifted and dimmed, into a subdirectory per category."""
    rng = np.random.default_rng(seed)
    for category in CATEGORIES:
        (directory / str(category)).mkdir(parents=True, exist_ok=True)
        for index in range(images_per_category):
            sign = draw_sign(category, rng.integers(60, 170, 3))
            matrix = cv2.getRotationMatrix2D((50, 50), rng.uniform(-8, 8), rng.uniform(0.9, 1.05))
            matrix[:, 2] = matrix[:, 2] + rng.uniform(-4, 4, 2)
            rotated = cv2.warpAffine(sign, matrix, (100, 100), borderMode=cv2.BORDER_REPLICATE)
            size = int(rng.integers(30, 64))
            resized = cv2.resize(rotated, (size, size), interpolation=cv2.INTER_AREA)
            noisy = np.clip(resized * rng.uniform(0.3, 1) + rng.normal(0, 3, resized.shape), 0, 255)
            encoded = cv2.imencode(".ppm", noisy.astype(np.uint8))[1]
            (directory / str(category) / f"{index:05}_00000.ppm").write_bytes(encoded.tobytes())


def draw_sign(category: int, background: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Return a 100x100 drawing of a sign."""
    image = np.full((100, 100, 3), background, np.uint8)

    def draw_polygon(side_count: int, radius: float, degrees: float, colour: tuple[int, ...],
                     y: int = 50) -> None:
        angles = np.radians(degrees + np.arange(side_count) * 360 / side_count)
        corners = np.column_stack([50 + radius * np.cos(angles), y + radius * np.sin(angles)])
        cv2.fillPoly(image, [corners.round().astype(np.int32)], colour, cv2.LINE_AA)

    def draw_text(text: str, width: int, colour: tuple[int, ...]) -> None:
        font = cv2.FONT_HERSHEY_SIMPLEX
        scale = width / cv2.getTextSize(text, font, 1, 3)[0][0]
        height = cv2.getTextSize(text, font, scale, 3)[0][1]
        cv2.putText(image, text, (50 - width // 2, 50 + height * 2 // 5), font, scale, colour, 3)

    if category == 12:  # Priority road
        draw_polygon(4, 44, 0, WHITE)
        draw_polygon(4, 27, 0, YELLOW)
    elif category == 13:  # Yield
        draw_polygon(3, 50, 90, RED, y=38)
        draw_polygon(3, 32, 90, WHITE, y=38)
    elif category == 14:  # Stop
        draw_polygon(8, 45, 22.5, WHITE)
        draw_polygon(8, 42, 22.5, RED)
        draw_text("STOP", 68, WHITE)
    elif category == 17:  # No entry
        draw_polygon(40, 41, 0, RED)
        cv2.rectangle(image, (18, 43), (82, 57), WHITE, cv2.FILLED)
    elif category in (35, 38):  # Ahead only, and keep right
        draw_polygon(40, 41, 0, BLUE)
        tail, tip = ((50, 78), (50, 22)) if category == 35 else ((31, 31), (68, 68))
        cv2.arrowedLine(image, tail, tip, WHITE, 9, cv2.LINE_AA, tipLength=0.4)
    else:  # No vehicles, and the same ring around a speed limit
        draw_polygon(40, 41, 0, RED)
        draw_polygon(40, 31, 0, WHITE)
        if category == 2:
            draw_text("50", 46, BLACK)
    return image
