"""The `gdstudio` command: picks the subcommand, and turns bad input into exit status 2."""

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence

from gdstudio import __version__
from gdstudio.commands.parser_words import translate_argparse
from gdstudio.commands.terminal import warn
from gdstudio.common.errors import InputError
from gdstudio.common.i18n import LANGUAGES, N_, _, set_language, system_language

# Each is a module in gdstudio.commands with `configure(parser)` and `execute(arguments)`, loaded only when used.
COMMANDS = {
    "run": N_("print a scene's histories"),
    "export": N_("write a scene as a picture, an animation, a table or a script"),
    "map": N_("write a run's final loss over a grid of start points"),
    "tune": N_("find each run's best rate on the same budget"),
    "range": N_("sweep a run's rate upward, and suggest one"),
    "assign": N_("write the students' copy of a lesson, without its answers"),
    "mark": N_("mark hand-ins with the teacher's lesson"),
    "print": N_("write students' variants and their answer key as PDFs"),
    "lessons": N_("list the built-in lessons"),
}


def _language_parser() -> argparse.ArgumentParser:
    """Made anew for each use, since a parser keeps its headings in the language of its making."""
    parser = argparse.ArgumentParser(prog="gdstudio", add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", choices=list(LANGUAGES))
    return parser


def _parse(words: list[str]) -> tuple[str, argparse.Namespace]:
    translate_argparse()
    set_language(system_language())
    known, words = _language_parser().parse_known_args(words)
    if known.lang:
        set_language(known.lang)
    name = words.pop(0) if words and words[0] in COMMANDS else "show"
    parser = argparse.ArgumentParser(parents=[_language_parser()], formatter_class=argparse.RawDescriptionHelpFormatter)
    if name == "show":
        parser.prog = "gdstudio"
        parser.description = _("Open the studio's window.")
        parser.epilog = "\n".join(f"gdstudio {command:8} {_(purpose)}" for command, purpose in COMMANDS.items())
        meaning = _("show program's version number and exit")
        parser.add_argument("--version", action="version", version=f"gdstudio {__version__}", help=meaning)
    else:
        parser.prog = f"gdstudio {name}"
        parser.description = _(COMMANDS[name])
    importlib.import_module(f"gdstudio.commands.{name}").configure(parser)
    return name, parser.parse_args(words, known)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports it as an invalid argument, as it does a bad file name."""
    invalid_write = error.errno == errno.EINVAL and error.filename is None
    return error.errno == errno.EPIPE or (sys.platform == "win32" and invalid_write)


def main(words: Sequence[str] | None = None) -> int:
    # The matrices here are small, so OpenBLAS's idle threads would only spin and take memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        name, arguments = _parse(list(sys.argv[1:] if words is None else words))
        importlib.import_module(f"gdstudio.commands.{name}").execute(arguments)
        if sys.stdout:
            sys.stdout.flush()
    except InputError as error:
        warn(str(error))
        return 2
    except OSError as error:  # files report their own faults; this is the output's reader gone, or its disk full
        if not (_is_closed_pipe(error) or error.errno == errno.ENOSPC):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.ENOSPC:
            warn(_("Cannot write {path}: {cause}").format(path="stdout", cause=error.strerror))
            return 2
    except KeyboardInterrupt:
        return 130
    return 0
