"""Messages and progress, floating over the window so that nothing moves and no lecture is interrupted."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.jobs import Jobs
from gdstudio.ui.controls.widgets import column, plain_label, push_button, row, tool_button
from gdstudio.ui.window.style import style_sheet
from gdstudio.work.progress import Progress, Work

T = TypeVar("T")

_WIDTH = 620
_ABOVE_BOTTOM = 100
_SHOWN_MS = 6000
_MS_PER_CHARACTER = 80


class Banner(QFrame):
    """One message, with its buttons and perhaps a progress bar."""

    def __init__(self, owner: "Banners", text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(owner.window)
        self.setObjectName("banner")
        self._owner = owner
        if owner.look.scale != 1:
            self.setStyleSheet(style_sheet(owner.look))
        self.label = plain_label(text[:900], wrap=True)
        self.label.setMinimumWidth(1)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName(text)
        self.bar.hide()
        self.on_close: Callable[[], object] = lambda: None
        self.writes_file = False
        buttons = [push_button(title, title, partial(self._choose, run)) for title, run in choices.items()]
        top = row(self.label, *buttons, tool_button(owner.look, "close", _("Close"), self.dismiss))
        top.setStretch(0, 1)
        layout = column(self, 6, (14, 8, 8, 8))
        layout.addLayout(top)
        layout.addWidget(self.bar)

    def _choose(self, action: Callable[[], object]) -> None:
        self.dismiss()
        action()

    def dismiss(self) -> None:
        if self in self._owner.shown:
            self._owner.shown.remove(self)
            self.on_close()
            self.hide()
            self.deleteLater()
            self._owner.arrange()


class Banners:
    """The window's banners, stacked from the bottom up."""

    def __init__(self, window: QWidget, look: Look, jobs: Jobs) -> None:
        self.window = window
        self.look = look
        self._jobs = jobs
        self.shown: list[Banner] = []
        self._message: Banner | None = None

    def tell(self, text: str, choices: Mapping[str, Callable[[], object]] = {}) -> Banner:
        """A message replaces the last one, and leaves when there has been time to read it."""
        self.hush()
        banner = self.ask(text, choices)
        self._message = banner
        QTimer.singleShot(_SHOWN_MS * (1 + len(choices)) + _MS_PER_CHARACTER * len(text), banner, banner.dismiss)
        return banner

    def hush(self) -> None:
        if self._message:
            self._message.dismiss()

    def ask(self, text: str, choices: Mapping[str, Callable[[], object]]) -> Banner:
        banner = Banner(self, text, choices)
        self.shown.append(banner)
        banner.show()
        self.arrange()
        return banner

    def run(self, text: str, work: Callable[[], Work[T]], done: Callable[[T], object]) -> Banner:
        """Do `work` in the background, with progress and a way to cancel, and give its last result to `done`."""
        banner = self.ask(text, {_("Cancel"): lambda: None})
        banner.bar.show()
        self.arrange()

        def report(progress: Progress[T]) -> None:
            banner.bar.setValue(round(1000 * progress.done))

        def end(error: Exception | None) -> None:
            banner.dismiss()
            try:
                if error:
                    raise error
                done(job.result)
            except InputError as refusal:
                self.tell(str(refusal))

        job = self._jobs.start(work, report, end)
        banner.on_close = job.cancel
        return banner

    def write(self, path: Path, work: Callable[[], Work[Path]], done: Callable[[Path], object]) -> None:
        """Like `run`, for work that closing the window would abandon only after a question."""
        banner = self.run(_("Writing {name}…").format(name=path.name), work, done)
        banner.writes_file = True

    def tell_written(self, path: Path) -> None:
        words = _("The files are in the folder {name}.") if path.is_dir() else _("{name} is ready.")
        self.tell(words.format(name=path.name))

    def arrange(self) -> None:
        width = min(self.look.px(_WIDTH), self.window.width() - 40)
        bottom = self.window.height() - self.look.px(_ABOVE_BOTTOM)
        for banner in self.shown:
            height = max(banner.heightForWidth(width), banner.minimumSizeHint().height())
            banner.setGeometry((self.window.width() - width) // 2, bottom - height, width, height)
            banner.raise_()
            bottom -= height + 8
