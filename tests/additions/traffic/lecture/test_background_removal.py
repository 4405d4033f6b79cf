"""Digits on paper, and marks along the border."""


import pytest

pytest.importorskip("tensorflow")

import cv2  # noqa: E402

import recognition  # noqa: E402
from digit_support import DIGITS, create_background, create_grid, draw_digit  # noqa: E402


@pytest.mark.parametrize("digit", DIGITS)
def test_digit_is_recognized_on_any_background(digit, recognize_digit):
    images = [draw_digit(create_background(), digit, (40, 400), size=80, stroke_width=3),
             draw_digit(create_background(40), digit, size=300, color=(255, 255, 255)),
             draw_digit(create_grid((230, 190, 150), tilt=5), digit),
             draw_digit(create_grid(0), digit, stroke_width=9),
             draw_digit(create_background(), digit, color=(205, 205, 205))]
    assert [recognize_digit(image)[:3] for image in images] == [f"{digit} ("] * len(images)


def test_objects_at_the_border_are_ignored(recognize_digit):
    desk = cv2.rectangle(create_background(), (0, 0), (800, 600), (40, 70, 110), 120)
    shadow = cv2.circle(create_background(), (400, 650), 330, (140, 140, 140), -1)
    pen_from_outside = cv2.line(create_background(), (600, 100), (650, 700), 0, 25)
    for image in desk, shadow, pen_from_outside:
        assert recognize_digit(draw_digit(image, 7)).startswith("7 (")
    pen_on_the_page = cv2.line(create_background(), (600, 100), (650, 500), 0, 25)
    assert recognize_digit(draw_digit(pen_on_the_page, 7)).startswith("several marks")


@pytest.mark.parametrize("inset", [0, 1, 3, 5])
def test_frame_along_the_border_is_ignored(inset, recognize_digit):
    image = draw_digit(create_background()[:200, :200].copy(), 7, (50, 40), size=120)
    cv2.rectangle(image, (inset, inset), (199 - inset, 199 - inset), 0, 1)
    assert recognize_digit(image).startswith("7 (")


@pytest.mark.parametrize("background, scrollbar, color, stroke_width", [
    (255, 200, (0, 0, 0), 1), (150, 255, (70, 70, 70), 9)], ids=["darker", "lighter"])
def test_scrollbar_is_ignored(background, scrollbar, color, stroke_width, recognize_digit):
    image = draw_digit(create_background(background), 7, color=color, stroke_width=stroke_width)
    image[50:400, 788:] = scrollbar
    assert recognize_digit(image).startswith("7 (")


@pytest.mark.parametrize("digit, width", [(0, 110), (1, 60)])
def test_digit_that_touches_the_border_is_recognized(digit, width, model_path):
    image = draw_digit(create_background(), digit, stroke_width=9)
    image = image[196:355, 375 - width // 2:375 + width // 2]
    prediction = recognition.classify_image(recognition.load_digit_model(model_path), image)
    assert prediction.startswith(f"{digit} (")
