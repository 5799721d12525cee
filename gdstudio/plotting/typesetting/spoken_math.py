"""LaTeX as one line of ordinary signs, which a screen reader can say."""

import html
import re
from xml.etree.ElementTree import Element

_LONGEST = 1500  # characters
# What stands between an element's parts.
_SIGNS = {"mfrac": "/", "msup": "^", "msub": "_", "munder": "_"}
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "~": "\u0303"}
_ATOM = re.compile(r"[\w.,]*|\([^()]*\)")
_SPACED = "=<>≤≥≈←→⇒+−·⋅×"


def spoken_math(latex: str) -> str:
    """What cannot be read stays as typed."""
    from latex2mathml.converter import convert_to_element

    if not latex.strip() or len(latex) > _LONGEST:
        return latex
    try:
        return " ".join(_said(convert_to_element(latex.replace("{,}", r"\text{,}"))).split())
    except Exception:  # the library's errors have no common type, and notes may hold anything
        return latex


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _ATOM.fullmatch(text) else f"({text})"


def _said(element: Element) -> str:
    tag = element.tag
    parts = [_said(child) for child in element]
    if tag in _SIGNS:
        first = _grouped(parts[0]) if tag == "mfrac" else parts[0]
        return first + _SIGNS[tag] + _grouped(parts[1]) + " "
    if tag in ("msubsup", "munderover"):
        return f"{parts[0]}_{_grouped(parts[1])}^{_grouped(parts[2])} "
    if tag == "mover" and parts[1] in _ACCENTS:
        return parts[0] + _ACCENTS[parts[1]]
    if tag == "msqrt":
        return "√" + _grouped("".join(parts))
    if tag in ("mtd", "mspace"):
        return "".join(parts) + " "
    if tag == "mtr":
        return "".join(parts).strip() + "; "
    text = html.unescape(element.text or "")
    if tag != "mtext" and text in (",", ";"):
        return f"{text} "
    return f" {text} " if text and text in _SPACED else text + "".join(parts)
