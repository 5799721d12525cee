"""One lesson on the course home: its picture, number, title, line and progress."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy

from gdstudio.common.i18n import _
from gdstudio.lesson.library import Outline
from gdstudio.plotting.look import Look, pen
from gdstudio.plotting.painting import reports_errors
from gdstudio.plotting.text import elided
from gdstudio.ui.controls.widgets import EnterButton, tooltip
from gdstudio.ui.window.study.course import numbered_title
from gdstudio.ui.window.study.lesson_pictures import PICTURE
from gdstudio.ui.window.study.progress import CourseProgress

NARROWEST_CARD = 420
_PADDING = 8
_DOT = 9
_DOT_PITCH = 13


def _progress_text(lesson: Outline, progress: CourseProgress) -> str:
    if progress.is_finished(lesson):
        return _("Finished")
    seen = sum(progress.is_seen(lesson, scene) for scene in lesson.scenes)
    if not seen:
        return _("Not begun")
    text = _("scenes {seen} / {count}").format(seen=seen, count=len(lesson.scenes))
    if tasks := sum(scene.has_task for scene in lesson.scenes):
        solved = sum(progress.is_solved(lesson, scene) for scene in lesson.scenes)
        text += " · " + _("tasks {solved} / {count}").format(solved=solved, count=tasks)
    return text


class LessonCard(EnterButton):
    """A button that opens the lesson. It has a dot for each scene, filled once that is done."""

    def __init__(self, lesson: Outline, progress: CourseProgress, look: Look) -> None:
        super().__init__()
        self.picture: QPixmap | None = None
        self._look = look
        self._title = numbered_title(lesson.name)
        self._summary = str(lesson.summary)
        self._progress = _progress_text(lesson, progress)
        self._done = [progress.is_done(lesson, scene) for scene in lesson.scenes]
        self.setObjectName(f"lesson {lesson.name}")
        self.setAccessibleName(f"{self._title}. {self._progress}")
        self.setAccessibleDescription(self._summary)
        self.setToolTip(tooltip(self._title))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(PICTURE.height() + 2 * _PADDING)

    @reports_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._look.theme
        whole = QRectF(self.rect())
        inner = whole.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(pen(theme.accent, 2) if self.hasFocus() else pen(theme.border, 1))
            painter.setBrush(QColor(theme.panel if self.underMouse() else theme.paper))
            painter.drawRoundedRect(whole.adjusted(1, 1, -1, -1), 8, 8)
            self._paint_picture(painter, QRectF(inner.topLeft(), PICTURE.toSizeF()))
            words = inner.adjusted(PICTURE.width() + 12, 0, 0, 0)
            self._paint_words(painter, words)
            self._paint_progress(painter, words)

    def _paint_picture(self, painter: QPainter, rect: QRectF) -> None:
        outline = QPainterPath()
        outline.addRoundedRect(rect, 5, 5)
        painter.fillPath(outline, QColor(self._look.theme.panel))
        if self.picture:
            painter.setClipPath(outline)
            painter.drawPixmap(rect, self.picture, QRectF(self.picture.rect()))
            painter.setClipping(False)
        painter.strokePath(outline, pen(self._look.theme.grid, 1))

    def _paint_words(self, painter: QPainter, rect: QRectF) -> None:
        font = self._look.font(15, bold=True)
        painter.setFont(font)
        painter.setPen(QColor(self._look.theme.ink))
        painter.drawText(rect, elided(self._title, font, rect.width()))
        painter.setFont(self._look.font(13))
        painter.drawText(
            rect.adjusted(0, QFontMetricsF(font).height() + 2, 0, 0), Qt.TextFlag.TextWordWrap, self._summary
        )

    def _paint_progress(self, painter: QPainter, rect: QRectF) -> None:
        theme = self._look.theme
        line = QRectF(rect.left(), rect.bottom() - 16, rect.width(), 16)
        for index, done in enumerate(self._done):
            painter.setPen(pen(theme.accent if done else theme.muted, 1))
            painter.setBrush(QColor(theme.accent if done else theme.paper))
            painter.drawEllipse(QRectF(line.left() + 1 + index * _DOT_PITCH, line.center().y() - _DOT / 2, _DOT, _DOT))
        painter.setFont(self._look.font(12))
        painter.setPen(QColor(theme.muted))
        beside = line.adjusted(len(self._done) * _DOT_PITCH + 6, 0, 0, 0)
        painter.drawText(beside, Qt.AlignmentFlag.AlignVCenter, elided(self._progress, painter.font(), beside.width()))
