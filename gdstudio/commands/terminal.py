"""What commands say on the terminal."""

import sys


def printable(text: str) -> str:
    """A stranger's text must not send control codes to the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def warn(text: str) -> None:
    """On standard error, so that it never mixes with a command's results."""
    print(f"gdstudio: {printable(text)}", file=sys.stderr)
