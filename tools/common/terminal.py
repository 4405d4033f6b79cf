"""Make untrusted text, such as a file name, safe to print."""

import unicodedata


def escape_unprintable(text: str) -> str:
    """Return `text` with an escape sequence in place of each control character."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() or unicodedata.category(character) == "Zs"
                   else ascii(character)[1:-1] for character in text)
