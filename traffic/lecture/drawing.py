"""A window to draw a digit in with the mouse."""

from collections.abc import Callable
from typing import Any

import cv2
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backend_bases import MouseButton
from matplotlib.figure import Figure
from matplotlib.widgets import Button

from descent import Array

IMAGE_SIZE = 280
STROKE_WIDTH = 14
BACKGROUND_COLOR, STROKE_COLOR = (255, 255, 255), (0, 0, 0)
PROMPT = "Draw a digit"
NO_DISPLAY_MESSAGE = "no screen to draw on, or no Tk for a window; name an image after the model"


def open_window(classify_image: Callable[[Array], str]) -> None:
    """Show a drawing area until the user closes it."""
    try:
        with plt.rc_context({"toolbar": "None"}):  # Its tools would capture mouse events.
            figure = plt.figure("Recognition", figsize=(4.5, 5))
    except ImportError:  # The user's settings ask for a kind of window that cannot be opened.
        raise ValueError(NO_DISPLAY_MESSAGE) from None
    if not figure.canvas.required_interactive_framework:  # It could only be saved to a file.
        raise ValueError(NO_DISPLAY_MESSAGE)
    drawing_area = DrawingArea(figure, classify_image)  # Callbacks are weak references.
    drawing_area.clear_canvas()
    plt.show()


class DrawingArea:
    """An image that the left mouse button draws on, with the prediction as its title."""

    def __init__(self, figure: Figure, classify_image: Callable[[Array], str]) -> None:
        self.classify_image = classify_image
        self.pixels = np.full((IMAGE_SIZE, IMAGE_SIZE, 3), BACKGROUND_COLOR, np.uint8)
        self.last_position: tuple[int, int] | None = None  # None between strokes

        self.axes = figure.add_axes((0.05, 0.14, 0.9, 0.73), xticks=[], yticks=[])
        self.image = self.axes.imshow(self.pixels)
        self.button = Button(figure.add_axes((0.38, 0.03, 0.24, 0.08)), "Clear")
        self.button.on_clicked(lambda event: self.clear_canvas())
        self.canvas = figure.canvas
        self.canvas.mpl_connect("button_press_event", self.on_press)
        self.canvas.mpl_connect("motion_notify_event", self.on_move)
        self.canvas.mpl_connect("button_release_event", self.on_release)

    def on_press(self, event: Any) -> None:
        """Start a stroke."""
        if event.inaxes is self.axes and event.button == MouseButton.LEFT:
            self.last_position = round(event.xdata), round(event.ydata)
            self.on_move(event)

    def on_move(self, event: Any) -> None:
        """Extend the current stroke, if any, to the mouse position."""
        if self.last_position and event.inaxes is self.axes:
            position = round(event.xdata), round(event.ydata)
            cv2.line(self.pixels, self.last_position, position,
                     STROKE_COLOR, STROKE_WIDTH, cv2.LINE_AA)
            self.last_position = position
            self.redraw_canvas(self.axes.get_title())

    def on_release(self, event: Any) -> None:
        """End the stroke and classify the image, with a margin for strokes at its edge."""
        if self.last_position:
            self.last_position = None
            pixels = cv2.copyMakeBorder(self.pixels, 40, 40, 40, 40,
                                        cv2.BORDER_CONSTANT, value=BACKGROUND_COLOR)
            self.redraw_canvas(self.classify_image(pixels))

    def clear_canvas(self) -> None:
        """Erase all strokes."""
        self.pixels[:] = BACKGROUND_COLOR
        self.redraw_canvas(PROMPT)

    def redraw_canvas(self, title: str) -> None:
        """Display the current pixels and `title`."""
        self.image.set_data(self.pixels)
        self.axes.set_title(title, size=13, wrap=True)
        self.canvas.draw_idle()
