"""The spellings of one name, such as theta0, θ_0 and θ₀, and how it is shown."""

import re
import unicodedata
from collections.abc import Iterable

from gdstudio.common.notation import PRIME, is_taken

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η", "theta": "θ",
    "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "upsilon": "υ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω", "Gamma": "Γ", "Delta": "Δ",
    "Theta": "Θ", "Lambda": "Λ", "Sigma": "Σ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω",
}  # fmt: skip
_CYRILLIC_TWINS = str.maketrans("асекорхуАВСЕНКМОРТХУ", "acekopxyABCEHKMOPTXY")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def plain_name(name: str) -> str:
    """w₀ and w0, or an italic 𝑥 and x, are one name."""
    return unicodedata.normalize("NFKC", name)


def latin(name: str) -> str:
    """With Latin letters for the Cyrillic ones that look the same."""
    return name.translate(_CYRILLIC_TWINS)


def stem_and_index(name: str) -> tuple[str, str]:
    """w_12 gives w and 12. The index may be empty."""
    plain = plain_name(name)
    match = re.fullmatch(r"(.+?)_?([0-9]+)", plain)
    if match is None:
        return plain, ""
    return match[1], match[2]


def name_key(name: str) -> str:
    """What all spellings of a name have in common."""
    stem, index = stem_and_index(latin(name))
    return GREEK.get(stem, stem) + index


def clashes_with_rate(stem: str) -> bool:
    return is_taken(GREEK.get(stem, plain_name(stem)))


def name_text(name: str) -> str:
    """theta0 as θ₀."""
    match = re.fullmatch(r"(.+?)_?([0-9₀-₉]+)", name)
    stem, index = match.groups() if match else (name, "")
    prime = PRIME if clashes_with_rate(stem) else ""
    return GREEK.get(stem, stem) + prime + index.translate(_LOWERED)


class Names:
    """Declared names, which may be asked for in any spelling."""

    def __init__(self, declared: Iterable[str]) -> None:
        self.declared = list(declared)
        self._exact = {plain_name(name): name for name in self.declared}
        self._alike: dict[str, list[str]] = {}
        for name in self.declared:
            self._alike.setdefault(name_key(name), []).append(name)

    def has_exactly(self, spelling: str) -> bool:
        return plain_name(spelling) in self._exact

    def find(self, spelling: str) -> str | None:
        """None also if the spelling suits two of the names equally."""
        if exact := self._exact.get(plain_name(spelling)):
            return exact
        alike = self._alike.get(name_key(spelling), [])
        return alike[0] if len(alike) == 1 else None
