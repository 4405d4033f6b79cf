"""Terminal output and exit handling."""

import pytest

pytest.importorskip("cv2")

from signs.command_line import escape_unprintable, handle_errors  # noqa: E402


@pytest.mark.parametrize("text, expected", [
    ("C:\\straße 標識.png", "C:\\straße 標識.png"), ("ß\x1b[2J\r\n", r"ß\x1b[2J\r\n"),
    ("\x9b\u202e\udcff", r"\x9b\u202e\udcff"),
], ids=["printable", "ASCII controls", "Unicode controls"])
def test_escape_unprintable_changes_only_unprintable_characters(text, expected):
    assert escape_unprintable(text) == expected


@pytest.mark.parametrize("error, code", [
    (ValueError("a\nb"), r"Error: a\nb"), (OSError("disk"), "Error: disk"),
    (KeyboardInterrupt(), 130),
])
def test_handle_errors_converts_an_exception_to_an_exit(error, code):
    with pytest.raises(SystemExit) as exit_request, handle_errors():
        raise error
    assert exit_request.value.code == code
