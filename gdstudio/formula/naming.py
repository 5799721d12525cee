"""Telling from a typed formula what its parameters are."""

import re
from collections.abc import Sequence

from gdstudio.formula.functions import CONSTANTS, FUNCTIONS, SYNONYMS
from gdstudio.formula.latex import GREEK
from gdstudio.formula.tokens import plain_name, tokenize

# Anything longer is more likely a slip, such as “sinx” or “xy”, which the parser explains.
_SYMBOL = re.compile(rf"([A-Za-zα-ω]|{'|'.join(GREEK)})(_?\d+)?")


def names_in(
    text: str, parameters: Sequence[str], constants: Sequence[str], *, model: bool
) -> tuple[list[str], list[str]]:
    """The one or two parameters that `text` uses, those it had coming first, and its constants."""
    used = {plain_name(token.text): token.text for token in tokenize(text) if token.kind == "name"}
    known = {*map(plain_name, (*parameters, *constants)), *CONSTANTS, *"x" * model}
    stems = {name: match[1] for name in used if name not in known and (match := _SYMBOL.fullmatch(name))}
    # Alone, x2 is a power that lost its sign; beside x1 it is a name.
    new = [name for name, stem in stems.items() if stem not in known or [*stems.values()].count(stem) > 1]
    new.sort(key=lambda name: (name not in ("x", "y"), name))
    # A name that is still unknown may be a slip for an old one, so none is let go.
    slipped = used.keys() - {*known, *new, *FUNCTIONS, *SYNONYMS}

    def kept(old: Sequence[str]) -> list[str]:
        return [name for name in old if slipped or plain_name(name) in used]

    names = [*kept(parameters), *(used[name] for name in new)]
    return names[:2] or list(parameters), [*kept(constants), *names[2:]]
