"""The current language, and gettext look-ups in it."""

import gettext
import io
import locale
import os
from functools import cache

from gdstudio.common.notation import noted
from gdstudio.common.paths import RESOURCES

LANGUAGES = {"en": "English", "es": "Español", "ru": "Русский"}

_LOCALE_PREFIXES = {"es": ("es_", "es:", "es.", "spanish"), "ru": ("ru_", "ru:", "ru.", "russian")}

_language = "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    import polib

    source = RESOURCES / "locale" / f"{code}.po"
    compiled = polib.pofile(str(source)).to_binary()
    return gettext.GNUTranslations(io.BytesIO(compiled))


def set_language(code: str) -> None:
    global _language
    _language = code


def system_language() -> str:
    """The command line's default. The window asks Qt, which also knows the desktop's choice."""
    names = [os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    for code, prefixes in _LOCALE_PREFIXES.items():
        # The added point lets a bare "es" match, but not "estonian".
        if f"{name.lower()}.".startswith(prefixes):
            return code
    return "en"


def language() -> str:
    return _language


def _(message: str) -> str:
    return noted(_catalogue(_language).gettext(message))


def ngettext(singular: str, plural: str, count: int) -> str:
    return noted(_catalogue(_language).ngettext(singular, plural, count))


def N_(message: str) -> str:
    """Mark a message that is declared now and passed to `_` when shown."""
    return message
