"""The LaTeX that the program itself writes, laid out quickly enough to follow typing or a playing race.

`typeset`, which is for notes, knows far more LaTeX, but takes a frame or more for a formula. They share a typeface.
"""

import re
from functools import lru_cache
from itertools import pairwise

from gdstudio.formula.names import GREEK
from gdstudio.plotting.typesetting.boxes import (
    Box,
    fence_box,
    fraction_box,
    grid_box,
    group_box,
    hat_box,
    root_box,
    row_box,
    text_box,
)

LONGEST = 1500  # characters; more is too small to read, and may nest too deeply for the stack
_TOKEN = re.compile(r"\\(?:text|mathrm|begin|end)\{[^}]*\}|\\[A-Za-z]+|\\.|\d[\d.]*(?:\{,\}\d+)?|\S")
_RELATIONS = {"=": "=", ">": ">", r"\leftarrow": "←", r"\to": "→", r"\Rightarrow": "⇒", r"\leq": "≤", r"\geq": "≥"}
_RELATIONS |= {r"\nearrow": "↗", r"\searrow": "↘"}
_OPERATORS = {"+": "+", "-": "−", r"\cdot": "⋅", r"\times": "×"}
_SPACES = {r"\,": 0.14, r"\;": 0.28, r"\quad": 0.9}
_SIGNS = {r"\sum": "∑", r"\infty": "∞", r"\nabla": "∇", r"\partial": "𝜕", r"\lfloor": "⌊", r"\rfloor": "⌋"}
_SIGNS |= {"'": "′", r"\lceil": "⌈", r"\rceil": "⌉"}
_GREEK = {f"\\{name}": letter for name, letter in GREEK.items()}
_ENDS = ("}", "&", r"\\", r"\right", r"\end{cases}", r"\end{pmatrix}", "")


def _italic(letter: str) -> str:
    for first, last, italic in ("az𝑎", "AZ𝐴", "αω𝛼"):
        if first <= letter <= last:
            return "ℎ" if letter == "h" else chr(ord(italic) + ord(letter) - ord(first))
    return letter


class _Reader:
    """Turns tokens into boxes. A `size` is that of the type: 1, or less in a script."""

    def __init__(self, latex: str) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(latex))]

    def row(self, size: float) -> Box:
        """Up to the token that ends it, which stays unread."""
        boxes: list[Box] = []
        operand = False
        while (token := self._tokens[-1]) not in _ENDS:
            if token in _RELATIONS or token in _OPERATORS:
                boxes.append(self._operator(size, after_operand=operand))
            elif token in "^_":
                boxes.append(self._script(boxes.pop(), size))
            else:
                boxes.append(self._atom(size))
            operand = token not in (*_RELATIONS, *_OPERATORS, "(", ",", ";")
        return row_box(boxes)

    def _operator(self, size: float, *, after_operand: bool) -> Box:
        """A sign has no space around it in a script, or where it only marks a negative number."""
        token = self._tokens.pop()
        if token in _RELATIONS:
            sign = _RELATIONS[token]
            space = 0.28
        else:
            sign = _OPERATORS[token]
            space = 0.2 if after_operand else 0
        return text_box(sign, size, space, space) if size == 1 else text_box(sign, size)

    def _script(self, base: Box, size: float) -> Box:
        raised = self._tokens.pop() == "^"
        script = self._atom(0.74 if size == 1 else 0.6)
        if raised:
            left = base.width - base.subscript
            placed = script, left + 0.03, 0.32 * size - base.ascent
        else:
            left = base.width
            placed = script, left, 0.2 * size
        width = max(base.width, left + script.width + 0.05)
        box = group_box(width, [(base, 0, 0), placed])
        return box if raised else box._replace(subscript=width - base.width)

    def _fenced(self, size: float) -> Box:
        opening = self._tokens.pop()
        box = self.row(size)
        self._tokens.pop()  # \right
        closing = self._tokens.pop()
        left, right = (fence_box(_SIGNS.get(sign, sign), box, size) for sign in (opening, closing))
        return row_box([left, box, right])

    def _atom(self, size: float) -> Box:
        token = self._tokens.pop()
        if token == "{":
            box = self.row(size)
            self._tokens.pop()
            return box
        if token == r"\frac":
            return fraction_box(self._atom(size), self._atom(size))
        if token == r"\sqrt":
            return root_box(self._atom(size))
        if token == r"\hat":
            return hat_box(self._atom(size), size)
        if token == r"\left":
            return self._fenced(size)
        if token.startswith(r"\begin"):
            return self._table(size, cases="cases" in token)
        if token in _SPACES:
            return group_box(_SPACES[token] * size, [])
        letter = _GREEK.get(token, token)
        if len(letter) == 1 and letter.isalpha():
            return text_box(_italic(letter), size, 0, 0.02)
        token = token.replace("{,}", ",")
        in_braces = token.partition("{")[2].removesuffix("}")
        word = in_braces or _SIGNS.get(token, token.lstrip("\\"))
        if token in (r"\cos", r"\min") and size == 1:
            return text_box(word, size, 0.1, 0.1)
        return text_box(word, size, 0, 0.22 * size if token in (",", ";") else 0)

    def _table(self, size: float, *, cases: bool) -> Box:
        rows = [[self.row(size)]]
        while not (token := self._tokens.pop()).startswith(r"\end"):
            if token != "&":
                rows.append([])
            rows[-1].append(self.row(size))
        if cases:
            grid = grid_box(rows, align=0)
            return row_box([fence_box("{", grid, size), grid])
        grid = grid_box(rows, align=0.5)
        return row_box([fence_box("(", grid, size), grid, fence_box(")", grid, size)])


@lru_cache(maxsize=256)
def lay_out(latex: str) -> Box:
    return _Reader(latex).row(1)


def _terms(latex: str) -> list[str]:
    """Cut before each sum's sign and between two brackets, where these stand in no bracket or fraction."""
    cuts = [0]
    depth = 0
    for token in _TOKEN.finditer(latex):
        before = latex[: token.start()].rstrip()
        after = latex[token.end() :]
        adds = token[0] in ("+", "-") and not before.endswith(("=", "("))
        multiplies = token[0] == r"\," and before.endswith(r"\right)") and after.startswith(r"\left(")
        if not depth and (adds or multiplies):
            cuts.append(token.start())
        if token[0] in ("{", r"\left") or token[0].startswith(r"\begin"):
            depth += 1
        elif token[0] in ("}", r"\right") or token[0].startswith(r"\end"):
            depth -= 1
    return [latex[start:end] for start, end in pairwise([*cuts, len(latex)])]


def wrapped(latex: str, width: float) -> list[Box]:
    """In rows of at most `width` ems, but for a term that is wider alone."""
    first, *rest = _terms(latex)
    rows = [lay_out(first)]
    for term in rest:
        box = lay_out("{}" + term)
        if rows[-1].width + box.width <= width:
            rows[-1] = row_box([rows[-1], box])
            continue
        # A product that is broken needs its sign.
        if term.startswith(r"\,"):
            term = term.replace(r"\,", r"\times", 1)
        rows.append(lay_out(r"\quad" + term))
    return rows
