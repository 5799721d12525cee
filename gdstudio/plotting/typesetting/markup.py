"""Telling the Markdown that a writer meant from the same signs in arithmetic, names and prices.

Markdown takes the stars of 0.1*20*3 for emphasis, and drops them. Here every sign is escaped, unless it stands as
markup does.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# Characters for private use. They hold the places of formulas and of code.
FORMULA_MARK = "\ue000"
_CODE_MARK = "\ue001"

# The address of words that name a run, before its number.
RUN_LINK = "run:"

_CODE = r"^```[^`\n]*\n.*?^```[ \t]*$|(?<!`)``[^\n]+?``(?!`)|(?<!`)`[^`\n]+`(?!`)"
_DISPLAYED = r"\$\$(?P<displayed>.+?)\$\$"
# Neither "$5 to $10" nor "5$, or 10$" is a formula.
_INLINE = r"(?<![\\$])(?!(?<=\d)\$[^\w\\])\$(?=\S)(?P<inline>[^$\n]*?[^\s$\\(])\$(?!\d)"
_VERBATIM = re.compile(f"(?P<code>{_CODE})|{_DISPLAYED}|{_INLINE}", re.DOTALL | re.MULTILINE)

_MARKUP = re.compile(
    r"""
    \\(?P<escaped>[$*])
    | (?<![^\s(\[{"'«“„‘¿¡—–/-])                     # emphasis opens before a word,
      (?P<sign>\*{1,3}|_|~~) (?![\s*_),;:]|\.\w)
      (?P<stressed>.{0,1000}?[^\s\\^(])
      (?P=sign) (?![\w(*\ue000])                     # and closes after one
    | \[(?P<mentioned>[^\[\]\n]+)\]\(run:(?P<run>[1-9]\d?)\)
    | !?\[(?P<link>[^\[\]\n]+)\]\(https?://[^\s)]*\)
    | (?P<literal>[!-/:-@\[-`{-~])
    """,
    re.VERBOSE | re.DOTALL,
)
_ITEM = re.compile(r" *(?:[-+*]|\d{1,9}[.)]) +(?=\S)")
# "- 3" alone is more likely a term of a sum than a list.
_TERM = re.compile(r" *[-+*] +\d")
_LETTERED = re.compile(r" *\(?[^\W\d]\) ")
# Not so in "# of steps" or "> 0".
_HEADING_OR_QUOTE = re.compile(r" *(?:#{2,6} +|# +(?=[A-ZÁÉÍÓÚÑ¿¡А-ЯЁ])|> +(?=[^\W\d]|[*\ue000]))")
_RULE = re.compile(r"-{3,}|\*{3,}")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: ]+")


class Mathematics(NamedTuple):
    """A formula in a text: as it was typed, and without its dollar signs."""

    typed: str
    latex: str
    inline: bool


class Markdown(NamedTuple):
    """Strict Markdown, with a `FORMULA_MARK` for each of the formulas."""

    markdown: str
    formulas: list[Mathematics]


def read_markup(text: str) -> Markdown:
    formulas: list[Mathematics] = []
    code: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        if match["code"]:
            code.append(match[0])
            return _CODE_MARK
        formulas.append(Mathematics(match[0], match["displayed"] or match["inline"], bool(match["inline"])))
        return FORMULA_MARK

    text = text.replace(FORMULA_MARK, "").replace(_CODE_MARK, "")
    text = _VERBATIM.sub(set_aside, text)
    markdown = "\n".join(_blocks(text.expandtabs(4).splitlines()))
    pieces = iter(code)
    return Markdown(re.sub(_CODE_MARK, lambda match: next(pieces), markdown), formulas)


def with_formulas(text: str, written: Callable[[str], str]) -> str:
    """Each inline formula is replaced by what `written` makes of its LaTeX."""
    return re.sub(_INLINE, lambda match: written(match["inline"]), text)


def _blocks(lines: list[str]) -> Iterator[str]:
    """A paragraph or an item is escaped as a whole, since emphasis may run over its lines."""
    opening = ""
    gathered: list[str] = []
    for mark, words in _opened_lines(lines):
        if mark is None:
            gathered.append(words)
            continue
        yield opening + _escaped("\n".join(gathered))
        opening = mark
        gathered = [words]
    yield opening + _escaped("\n".join(gathered))


def _opened_lines(lines: list[str]) -> Iterator[tuple[str | None, str]]:
    """For each line: the markup that opens it, or None if it continues the one before; and its words."""
    is_list = sum(bool(_ITEM.match(line)) for line in lines) > 1
    # Where the words of the latest item begin. Any deeper indent would make code.
    margin = 0
    in_table = False
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        words = line.lstrip()
        indent = " " * min(len(line) - len(words), margin)
        in_table = bool(words) and (in_table or bool(_TABLE_RULE.fullmatch(following)))
        item = _ITEM.match(words) if is_list or not _TERM.match(words) else None
        if not words:
            yield "", ""
        elif in_table:
            yield words if _TABLE_RULE.fullmatch(words) else "|".join(map(_escaped, words.split("|"))), ""
        elif _RULE.fullmatch(words.rstrip()):
            yield words, ""
        elif item:
            mark = f"{indent}{item[0].rstrip()} "
            margin = len(mark)
            yield mark, words[item.end() :]
        elif heading := _HEADING_OR_QUOTE.match(words):
            yield heading[0], words[heading.end() :]
        elif _LETTERED.match(words) or not previous.strip():
            margin = len(indent) if len(indent) == margin else 0
            yield "\n" + " " * margin, words
        else:
            yield None, words


def _escaped(text: str) -> str:
    return _MARKUP.sub(_as_meant, text)


def _as_meant(match: re.Match[str]) -> str:
    if match["sign"]:
        sign = match["sign"].replace("_", "*")  # Qt would underline
        return sign + _escaped(match["stressed"]) + sign
    if match["mentioned"]:
        return f"[{_escaped(match['mentioned'])}]({RUN_LINK}{match['run']})"
    if match["link"]:
        return _escaped(match["link"])  # links here lead nowhere
    return "\\" + (match["escaped"] or match["literal"])
