import argparse
import ast
import importlib
import inspect
import re
from pathlib import Path
from string import Formatter

import polib
import pytest

from gdstudio.cli import COMMANDS, main
from gdstudio.commands.parser_words import WORDS
from gdstudio.common.i18n import LANGUAGES, _, ngettext, set_language
from gdstudio.ui.window.menus.actions import MENUS

translated = pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])

# Names that are written alike everywhere, and phrases that happen to be.
NAMES = {"3D", "SSE", "MSE", "½ MSE", "MAE", "Adam", "AdamW", "AdaMax", "NAdam", "RAdam", "Lion", "RMSProp"}
NAMES |= {"AdaGrad", "AdaDelta", "QHM", "QHAdam", "Prodigy", "Sophia", "ReLU", "tanh", "XOR", "μ₀ = {rate}"}
ALIKE = {
    "es": NAMES
    | {
        "logit({label})",
        "val. {value}",
        "Nesterov",
        "Newton",
        "Unicode (UTF-8)",
        "Unicode (UTF-16)",
        "%(prog)s: error: %(message)s\n",
    },
    "ru": NAMES,
}


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "packaging")
    return importlib.import_module("update_translations")


@pytest.fixture
def catalogue(script, code):
    return polib.pofile(str(script.CATALOGUES[code]))


def pairs(catalogue):
    """(English, translation) for every form."""
    return [
        (entry.msgid_plural or entry.msgid, text)
        for entry in catalogue
        for text in entry.msgstr_plural.values() or [entry.msgstr]
    ]


def placeholders(text):
    fields = [part[1:] for part in Formatter().parse(text) if part[1] is not None]
    return sorted(map(str, fields + re.findall(r"%(?:\(\w+\))?[sr]", text)))


@translated
def test_the_catalogue_holds_the_sources_messages_and_no_others(script, catalogue):
    held = {(entry.msgid, entry.msgid_plural) for entry in catalogue}
    assert held == set(script.source_messages().items()), "run packaging/update_translations.py"


def test_no_message_hides_in_an_f_string():
    """Before Python 3.12, Babel cannot see into one."""
    trees = [ast.parse(path.read_bytes()) for path in (Path(__file__).parents[1] / "gdstudio").rglob("*.py")]
    strings = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
    calls = [ast.unparse(node) for string in strings for node in ast.walk(string) if isinstance(node, ast.Call)]
    assert calls
    assert [call for call in calls if re.match(r"(N?_|ngettext)\(['\"]", call)] == []


@translated
def test_every_message_is_translated(catalogue, code):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []  # so is none fuzzy or obsolete
    assert {english for english, text in pairs(catalogue) if english == text} == ALIKE[code]


@translated
def test_placeholders_match(catalogue):
    assert [text for english, text in pairs(catalogue) if placeholders(text) != placeholders(english)] == []


@translated
def test_each_menu_has_a_mnemonic_of_its_own(code):
    set_language(code)
    assert len({_(title).split("&")[1][0].lower() for title in MENUS}) == len(MENUS)


@pytest.mark.parametrize(
    ("code", "phrases"),
    [
        ("es", ["0 puntos.", "1 punto.", "2 puntos.", "21 puntos."]),
        ("ru", ["1 точка.", "2 точки.", "5 точек.", "11 точек.", "21 точка.", "104 точки."]),
    ],
)
def test_plurals_follow_the_languages_rule(code, phrases):
    set_language(code)
    counts = [int(phrase.split()[0]) for phrase in phrases]
    assert [ngettext("{count} point.", "{count} points.", count).format(count=count) for count in counts] == phrases


def test_an_update_keeps_translations_drops_the_unused_and_guesses_nothing(script):
    known = [polib.POEntry(msgid="Save", msgstr="Сохранить"), polib.POEntry(msgid="Open it", msgstr="Открыть")]
    merged = script.merged("ru", known, {"Save": "", "Open it!": "", "row": "rows"})
    assert pairs(merged) == [("Save", "Сохранить"), ("Open it!", ""), *[("rows", "")] * 3]


def test_argparse_still_uses_the_words_that_are_translated_for_it():
    source = inspect.getsource(argparse)
    assert [words for words in WORDS if words.strip() not in source] == []


@pytest.mark.parametrize("words", [["--help"], *([name, "--help"] for name in COMMANDS), ["run"], ["lessons", "-x"]])
def test_help_and_usage_errors_follow_the_chosen_language(words, capsys):
    with pytest.raises(SystemExit):
        main([*words, "--lang", "ru"])
    printed = "".join(capsys.readouterr())
    assert printed.startswith("вызов: gdstudio")
    assert not re.search(r"\b(the|and|options|arguments|error)\b", printed)
