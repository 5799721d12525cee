"""Authoring: a slide's picture, from a file or from the clipboard."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from gdstudio.common.i18n import _
from gdstudio.lesson.editing import scene_edits
from gdstudio.lesson.picture import PICTURE_SUFFIXES, Picture
from gdstudio.lesson.slide import Slide
from gdstudio.lesson.wording import reworded
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import plain_label, push_button, row, tool_button
from gdstudio.ui.dialogs.asking import or_any_file
from gdstudio.ui.dialogs.waiting import wait_for
from gdstudio.ui.editors.form import Form
from gdstudio.work.progress import at_once


def take_picture_file(session: Session, path: Path, window: QWidget) -> None:
    from gdstudio.lesson.files.picture_files import read_picture

    _take(session, partial(read_picture, path), window)


def _take(session: Session, read: Callable[[], Picture], window: QWidget) -> None:
    """Onto the open slide, or else onto a new one."""
    with session.reporting():
        picture = wait_for(partial(at_once, read), _("Reading the picture…"), window, session.jobs)
        if picture is None:
            return
        document = session.document
        if session.scene.is_slide:
            session.edit(session.scene.but(picture=picture))
        else:
            session.edit_lesson(*scene_edits.insert_scene(document.lesson, document.index, Slide.of(picture=picture)))


class PictureForm(Form):
    """It has rows only for a slide."""

    @property
    def _slide(self) -> Slide:
        assert isinstance(self.scene, Slide)
        return self.scene

    def shape(self) -> Hashable:
        return self.scene.is_slide, self.scene.is_slide and bool(self._slide.picture)

    def build(self) -> None:
        if not self.scene.is_slide:
            return
        remove = tool_button(self.look, "remove", _("Remove the picture"))
        remove.setObjectName("remove picture")
        remove.setEnabled(bool(self._slide.picture))
        remove.clicked.connect(lambda: self.apply(remove, lambda: self.scene.but(picture=None, caption="")))
        choose = push_button("choose picture", _("Choose…"), self._choose)
        paste = push_button("paste picture", _("Paste"), self._paste)
        self.add(plain_label(_("Picture")))
        self.add(row(choose, paste, None, remove))
        if self._slide.picture:
            self.line(
                "caption",
                _("Caption"),
                lambda: str(self._slide.caption),
                lambda text: self.scene.but(caption=reworded(self._slide.caption, text)),
            )

    def _choose(self) -> None:
        kinds = or_any_file(_("Pictures"), *PICTURE_SUFFIXES)
        if name := QFileDialog.getOpenFileName(self, _("Choose a picture"), filter=kinds)[0]:
            take_picture_file(self.session, Path(name), self.window())

    def _paste(self) -> None:
        from gdstudio.lesson.files.picture_files import fitted_picture

        image = QApplication.clipboard().image()
        if image.isNull():
            self.session.notified.emit(_("The clipboard holds no picture."))
            return
        file = QBuffer()
        image.save(file, "PNG", 90)  # type: ignore[call-overload]
        _take(self.session, partial(fitted_picture, bytes(file.data().data())), self.window())
