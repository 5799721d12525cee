"""Work in a process of its own, for libraries that keep the interpreter's lock and would stall the window."""

import os
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _, language, set_language
from gdstudio.common.notation import rate_symbol, set_rate_symbol
from gdstudio.work.progress import CANCELLATION, Cancelled, Progress, Work

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

_LISTEN_S = 0.05


def in_second_process(work: Callable[..., Work[T]], *arguments: object) -> Work[T]:
    """`work(*arguments)`, all of which must pickle, as must its results. Closing this waits for it to tidy up."""
    import multiprocessing

    # A new interpreter would else import, and so run, a signal.py or a struct.py that lies in the user's folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    _leave_deleted_folder()
    context = multiprocessing.get_context("spawn")  # a forked copy of a window is not safe to run
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, language(), rate_symbol()), daemon=True)
    with theirs:
        process.start()
    try:
        ours.send((work, arguments))
        done = 0.0
        while True:
            news = ours.recv() if ours.poll(_LISTEN_S) else Progress(done)
            if not isinstance(news, Progress):
                break
            done = news.done
            yield news
    except (EOFError, OSError):
        raise InputError(_("The work stopped before its end. The computer may be short of memory.")) from None
    finally:
        ours.close()
        process.join()
    if news:
        raise news


def _leave_deleted_folder() -> None:
    """A new process starts in the working folder, so there must be one."""
    try:
        Path.cwd()
    except OSError:
        os.chdir(os.sep)


def _serve(pipe: "Connection", code: str, symbol: str) -> None:
    """Sends each report, and then None or the error. A closed pipe cancels the work."""
    set_language(code)
    set_rate_symbol(symbol)
    cancellation = threading.Event()
    CANCELLATION.set(cancellation)
    with suppress(EOFError, OSError, Cancelled):
        work, arguments = pipe.recv()
        threading.Thread(target=_await_closing, args=(pipe, cancellation), daemon=True).start()
        pipe.send(_relay(pipe, work, arguments))


def _await_closing(pipe: "Connection", cancellation: threading.Event) -> None:
    """Nothing more is sent this way, so the pipe stirs only when it is closed."""
    with suppress(EOFError, OSError):
        pipe.poll(None)
    cancellation.set()


def _relay(pipe: "Connection", work: Callable[..., Work[Any]], arguments: tuple[object, ...]) -> Exception | None:
    try:
        with closing(work(*arguments)) as reports:
            for report in reports:
                pipe.send(report)
    except InputError as error:
        return InputError(str(error))
    except OSError as error:
        return error
    except Exception:
        return RuntimeError(traceback.format_exc())
    return None
