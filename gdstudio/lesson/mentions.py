"""Where a scene's text names one of its runs: `[any words](run:2)`, or the run's own name in bold."""

import re
from collections.abc import Sequence

MENTION = re.compile(r"\[(?P<mentioned>[^\[\]\n]+)\]\(run:(?P<run>[1-9]\d?)\)")
_QUOTED_RUN = re.compile(r"@\{ *run\.(?P<run>\d\d?)\.")
_BOLD = re.compile(r"(?<![\w*\\])\*\*(?P<name>[^*\[\]\n]+)\*\*(?![\w*])")
_CODE = r"`[^`]*`+"
_BOLD_OR_CODE = re.compile(f"{_CODE}|{_BOLD.pattern}")


def with_bold_names_marked(text: str, names: Sequence[str]) -> str:
    """`names` are those of the scene's runs."""
    folded = [name.casefold() for name in names]

    def marked(match: re.Match[str]) -> str:
        name = match["name"]
        if name is None or folded.count(name.casefold()) != 1:
            return match[0]
        return f"[{name}](run:{folded.index(name.casefold()) + 1})"

    return _BOLD_OR_CODE.sub(marked, text)


def without_mentions(text: str) -> str:
    """The words alone."""
    return MENTION.sub(r"\g<mentioned>", text)


def without_run_mentioned(text: str, removed: int) -> str:
    """For a scene that loses that run, which counts from 1. The later runs move up."""

    def moved(match: re.Match[str]) -> str:
        run = int(match["run"])
        if run < removed:
            return match[0]
        return match["mentioned"] if run == removed else f"[{match['mentioned']}](run:{run - 1})"

    def requoted(match: re.Match[str]) -> str:
        run = int(match["run"])
        if run < removed:
            return match[0]
        # There is no run 0, so assigning objects to it, where another run's number would pass unseen.
        return f"@{{run.{0 if run == removed else run - 1}."

    return _QUOTED_RUN.sub(requoted, MENTION.sub(moved, text))
