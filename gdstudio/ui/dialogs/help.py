"""The Help window: the glossary, the keys and the guide. It needs no network."""

import html
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeySequence, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QTabWidget, QTextBrowser, QVBoxLayout, QWidget

from gdstudio.common.i18n import _, language
from gdstudio.common.paths import MANUAL
from gdstudio.lesson.glossary import Term, glossary
from gdstudio.plotting.typesetting.documents import blocks
from gdstudio.ui.controls.explaining import terms_html
from gdstudio.ui.controls.widgets import push_button, row

Page = Literal["glossary", "keys", "guide"]
# Under each heading: what a command does, and its keys.
KeyTable = Mapping[str, Sequence[tuple[str, Sequence[str]]]]

_PARAGRAPH_GAP = 8
_PICTURE_WIDTH = 640


def _plain(text: str) -> str:
    """For sorting and searching: without capitals or accents."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _matching(wanted: str) -> list[Term]:
    """Those that have it in their name come first."""
    wanted = _plain(wanted.strip())
    terms = [term for term in glossary() if wanted in _plain(f"{term.name} {term.meaning}")]
    return sorted(terms, key=lambda term: (wanted not in _plain(term.name), _plain(term.name)))


def _keys_html(table: KeyTable) -> str:
    rows = []
    for heading, commands in table.items():
        rows.append(f"<tr><td colspan=2><h3>{html.escape(heading)}</h3></td></tr>")
        for title, keys in commands:
            # The others are the same keys under a Russian layout.
            latin = [QKeySequence(key) for key in keys if key.isascii()]
            names = "  ·  ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in latin)
            rows.append(f"<tr><td>{html.escape(title)}</td><td><b>{html.escape(names)}</b></td></tr>")
    return f"<table cellspacing=0 cellpadding=4>{''.join(rows)}</table>"


class _Manual(QTextBrowser):
    """The manual's pages, which link to each other."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(_("Guide"))
        self.sourceChanged.connect(self._space_paragraphs)
        self.anchorClicked.connect(self._follow)
        self._follow(QUrl(f"guide.{language()}.md"))

    def _follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QDesktopServices.openUrl(link)
            return
        page = MANUAL / link.path()
        if page.suffix == ".md" and page.is_file():
            self.setSource(QUrl.fromLocalFile(page), QTextDocument.ResourceType.MarkdownResource)
        if link.hasFragment():
            self._show_heading(link.fragment())

    def _space_paragraphs(self) -> None:
        """Qt sets Markdown's without any room between them."""
        everything = QTextCursor(self.document())
        everything.select(QTextCursor.SelectionType.Document)
        spacing = QTextBlockFormat()
        spacing.setTopMargin(_PARAGRAPH_GAP)
        spacing.setBottomMargin(_PARAGRAPH_GAP)
        everything.mergeBlockFormat(spacing)

    def _show_heading(self, anchor: str) -> None:
        for block in blocks(self.document()):
            if block.blockFormat().headingLevel() and block.text().lower().replace(" ", "-") == anchor:
                self.moveCursor(QTextCursor.MoveOperation.End)  # so that the heading comes to the top
                self.setTextCursor(QTextCursor(block))
                return

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        picture = QImage(MANUAL / "images" / QUrl(name).fileName())
        if picture.isNull():
            return picture
        ratio = self.devicePixelRatioF()
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class HelpWindow(QDialog):
    """It may stay open beside the lesson."""

    def __init__(self, parent: QWidget, keys: KeyTable, page: Page) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Help"))
        self.search = QLineEdit(placeholderText=_("Find a term"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Find a term"))
        self.search.textChanged.connect(self._show_terms)
        self.terms = QTextBrowser()
        self.terms.setAccessibleName(_("Glossary"))
        self._show_terms("")
        self.keys = QTextBrowser()
        self.keys.setAccessibleName(_("Keys"))
        self.keys.setHtml(_keys_html(keys))
        self.guide = _Manual()

        self.tabs = QTabWidget()
        self.tabs.addTab(_stacked(self.search, self.terms), _("Glossary"))
        self.tabs.addTab(_stacked(self.keys), _("Keys"))
        self.tabs.addTab(_stacked(self._guide_bar(), self.guide), _("Guide"))
        self.tabs.setCurrentIndex(get_args(Page).index(page))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tabs)
        layout.addWidget(buttons)
        self.resize(760, 600)
        if page == "glossary":
            self.search.setFocus()

    def _guide_bar(self) -> QWidget:
        back = push_button("guide back", _("Go back"), self.guide.backward)
        back.setEnabled(False)
        back.setAutoDefault(False)
        self.guide.backwardAvailable.connect(back.setEnabled)
        bar = QWidget()
        bar.setLayout(row(back, None))
        return bar

    def _show_terms(self, wanted: str) -> None:
        self.terms.setHtml(terms_html(_matching(wanted)) or html.escape(_("No term matches.")))


def _stacked(*widgets: QWidget) -> QWidget:
    page = QWidget()
    layout = QVBoxLayout(page)
    for widget in widgets:
        layout.addWidget(widget)
    return page
