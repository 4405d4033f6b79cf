"""Text that is safe to print."""

from common.terminal import escape_unprintable


def test_escape_unprintable_keeps_spaces_and_escapes_control_characters():
    assert escape_unprintable("a\u3000b\xa0c\x1b[2J\u202e\n") == "a\u3000b\xa0c\\x1b[2J\\u202e\\n"
