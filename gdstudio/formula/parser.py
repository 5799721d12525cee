"""The grammar of formulas. The text is never evaluated: it can only become a tree of known operations."""

import difflib
from collections.abc import Iterable, Mapping
from functools import lru_cache

from gdstudio.formula.functions import CONDITIONAL, CONSTANTS, FUNCTIONS, SYNONYMS, Function
from gdstudio.formula.tokens import FormulaError, Token, plain_name, tokenize
from gdstudio.formula.tree import Node, number, symbol
from gdstudio.i18n import _

MAX_NESTING = 40

_USUAL_SLIPS = {"sen": "sin", "tg": "tan", "arctan": "atan", "arctg": "atan", "sh": "sinh", "ch": "cosh", "th": "tanh"}
_USUAL_SLIPS |= {"log10": "log(x)/log(10)", "lg": "log(x)/log(10)", "log2": "log(x)/log(2)", "relu": "max(x, 0)"}
_USUAL_SLIPS |= {"pow": "x^y", "sgn": "sign"}
_LOOK_ALIKES = str.maketrans("хуасеорθ", "xyaceopt")


@lru_cache(maxsize=256)
def parse(text: str, names: tuple[str, ...], *, conditional: bool = False) -> Node:
    """The tree of `text`, which may use the declared `names`."""
    return _Parser(text, names, FUNCTIONS | CONDITIONAL if conditional else FUNCTIONS).whole()


class _Parser:
    def __init__(self, text: str, names: Iterable[str], functions: Mapping[str, Function]) -> None:
        self._tokens = tokenize(text)
        self._names = {plain_name(name): name for name in names}
        self._functions = functions
        self._index = 0
        self._nesting = 0
        self._in_bars = False

    @property
    def _next(self) -> Token:
        return self._tokens[self._index]

    def _take(self) -> Token:
        self._index += 1
        return self._tokens[self._index - 1]

    def whole(self) -> Node:
        if self._next.kind == "end":
            raise FormulaError(_("The formula is empty."), 0)
        node = self._sum()
        if self._next.kind != "end":
            raise self._unexpected()
        return node

    def _sum(self) -> Node:
        node = self._product()
        while self._next.kind in ("+", "-"):
            sign = self._take()
            node = Node(sign.kind, (node, self._product()), at=sign.at)
        return node

    def _product(self) -> Node:
        node, divided = self._signed(), False
        while self._next.kind in ("*", "/") or self._factor_follows():
            token = self._next
            if token.kind in ("*", "/"):
                divided = self._take().kind == "/"
            elif divided:
                raise FormulaError(_("This can be read in two ways. Write a/(b*c) or a/b*c."), token.at)
            node = Node("/" if divided else "*", (node, self._signed()), at=token.at)
        return node

    def _factor_follows(self) -> bool:
        return self._next.kind in ("name", "(", "√") or (self._next.kind == "|" and not self._in_bars)

    def _signed(self) -> Node:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            message = _("A formula can be nested at most {limit} levels deep.").format(limit=MAX_NESTING)
            raise FormulaError(message, self._next.at)
        if self._next.kind in ("+", "-"):
            sign, operand = self._take(), self._signed()
            node = operand if sign.kind == "+" else Node("negate", (operand,), at=sign.at)
        else:
            node = self._power()
        self._nesting -= 1
        return node

    def _power(self) -> Node:
        node = self._atom()
        if self._next.kind == "raised":
            raised = self._take()
            return Node("^", (node, number(raised.value)), at=raised.at)
        if self._next.kind == "^":
            at = self._take().at
            node = Node("^", (node, self._signed()), at=at)
            if self._factor_follows() and not self._next.spaced and self._tokens[self._index - 1].kind != ")":
                raise FormulaError(_("This can be read in two ways. Write a^(b*c) or a^b*c."), self._next.at)
        return node

    def _atom(self) -> Node:
        token = self._next
        if token.kind not in ("number", "name", "(", "|", "√"):
            raise self._unexpected()
        self._take()
        if token.kind == "number":
            return number(token.value, token.at)
        if token.kind == "name":
            return self._named(token)
        if token.kind == "√":
            return Node("sqrt", (self._root_argument(),), at=token.at)
        (inner,) = self._enclosed(token, most=1)
        return inner if token.kind == "(" else Node("abs", (inner,), at=token.at)

    def _root_argument(self) -> Node:
        bracketed = self._next.kind == "("
        argument = self._atom() if bracketed else self._signed()
        if not bracketed and self._factor_follows() and not self._next.spaced:
            raise FormulaError(_("Write {name}(…), with brackets.").format(name="√"), self._next.at)
        return argument

    def _enclosed(self, opening: Token, most: int) -> list[Node]:
        outer, self._in_bars = self._in_bars, opening.kind == "|"
        nodes = [self._sum()]
        while self._next.kind == "," and len(nodes) < most:
            self._take()
            nodes.append(self._sum())
        if self._next.kind == "end":
            raise FormulaError(_("This “{text}” is never closed.").format(text=opening.text), opening.at)
        if self._next.kind != ("|" if self._in_bars else ")"):
            raise self._unexpected()
        self._take()
        self._in_bars = outer
        return nodes

    def _named(self, token: Token) -> Node:
        name = plain_name(token.text)
        if name in self._names:
            return symbol(self._names[name], token.at)
        if name in CONSTANTS:
            return Node("number", value=CONSTANTS[name], name=name, at=token.at)
        name = SYNONYMS.get(name, name)
        if name not in self._functions:
            raise FormulaError(self._unknown(name), token.at)
        if self._next.kind in ("^", "raised"):
            raise FormulaError(_("Write the power after the brackets: {name}(x)^2.").format(name=name), self._next.at)
        if self._next.kind != "(":
            raise FormulaError(_("Write {name}(…), with brackets.").format(name=name), token.at)
        arity = self._functions[name].arity
        args = self._enclosed(self._take(), most=arity)
        if len(args) != arity:
            raise FormulaError(_("{name} takes two values: {name}(a, b).").format(name=name), token.at)
        return Node(name, tuple(args), at=token.at)

    def _unknown(self, name: str) -> str:
        values = [*self._names, *CONSTANTS]
        guesses = [_USUAL_SLIPS[name]] if name in _USUAL_SLIPS else []
        for cut in range(1, len(name)):
            head, tail = name[:cut], name[cut:]
            if head in self._functions and tail in values:
                guesses.append(f"{head}({tail})")
            elif head in values and (tail in values or tail in self._functions or tail.isdigit()):
                guesses.append(f"{head}^{tail}" if tail.isdigit() else f"{head}*{tail}")
        guesses += difflib.get_close_matches(name.lower().translate(_LOOK_ALIKES), [*values, *self._functions], 1, 0.7)
        if guesses:
            return _("Unknown name “{name}”. Did you mean {guess}?").format(name=name[:40], guess=guesses[0])
        known = ", ".join(self._names.values())
        return _("Unknown name “{name}”. The names here are {known}.").format(name=name[:40], known=known)

    def _unexpected(self) -> FormulaError:
        token = self._next
        if token.kind == "end":
            return FormulaError(_("The formula ends too early."), token.at)
        if token.kind == "," and self._tokens[self._index - 1].kind == self._tokens[self._index + 1].kind == "number":
            return FormulaError(_("In a formula, write decimals with a point: 0.5."), token.at)
        if token.kind == "number":
            return FormulaError(_("An operator such as * is missing before {text}.").format(text=token.text), token.at)
        return FormulaError(_("“{text}” is not expected here.").format(text=token.text), token.at)
