"""The drawing window."""

import sys

import pytest

from support import call_main, run_script

pytest.importorskip("tensorflow")

import matplotlib.pyplot as plt  # noqa: E402
from matplotlib.backend_bases import MouseEvent  # noqa: E402
from matplotlib.backends.backend_agg import FigureCanvasAgg  # noqa: E402

import recognition  # noqa: E402
from digit_support import DIGITS  # noqa: E402


def test_window_title_shows_the_prediction_after_each_stroke(model_path, monkeypatch):
    titles = []

    def simulate_user():
        figure = plt.gcf()
        pad, button = figure.axes

        def drag_mouse(axes, points, mouse_button=1):
            names = ["button_press"] + ["motion_notify"] * len(points) + ["button_release"]
            for name, (x, y) in zip(names, [points[0], *points, points[-1]], strict=True):
                position = axes.transAxes.transform((0.1 + 0.08 * x, 0.9 - 0.08 * y))
                event = MouseEvent(f"{name}_event", figure.canvas, *position, mouse_button)
                figure.canvas.callbacks.process(event.name, event)
            titles.append(pad.get_title().partition(" (")[0].partition(":")[0])

        drag_mouse(pad, DIGITS[7][0], mouse_button=3)
        drag_mouse(pad, [*DIGITS[7][0], (4, 30)])  # The mouse leaves the window.
        drag_mouse(button, [(5, 5)])
        for stroke in reversed(DIGITS[4]):
            drag_mouse(pad, stroke)
        drag_mouse(pad, [(10, 0), (10, 10)])
        plt.close(figure)

    plt.switch_backend("agg")
    monkeypatch.setattr(FigureCanvasAgg, "required_interactive_framework", "headless")
    monkeypatch.setattr(plt, "show", simulate_user)
    assert call_main(recognition, model_path) == 0
    assert titles == ["Draw a digit", "7", "Draw a digit", "1", "4", "several marks"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
@pytest.mark.parametrize("backend", ["", "tkagg"])
def test_missing_display_is_one_error_line(backend, model_path, monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "TF_ENABLE_ONEDNN_OPTS":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MPLBACKEND", backend)
    process = run_script("traffic/lecture/recognition.py", model_path)
    assert process.returncode == 1
    assert process.stderr.count("\n") == 1
    assert "no screen" in process.stderr
