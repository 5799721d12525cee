"""The forms, in three tabs. A form builds its rows when it is first shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from gdstudio.common.i18n import _
from gdstudio.plotting.look import Look
from gdstudio.session.session import Session
from gdstudio.ui.controls.widgets import column, icon, plain_label
from gdstudio.ui.editors.data_sources import DataSources
from gdstudio.ui.editors.form import fold_button
from gdstudio.ui.editors.late_page import LatePage

SIDEBAR_WIDTH = 272


def _folded(look: Look, title: str, content: QWidget) -> list[QWidget]:
    button = fold_button(look, "more", title)

    def toggle() -> None:
        content.setVisible(content.isHidden())
        button.setIcon(icon("next" if content.isHidden() else "down", look.theme.ink))

    button.clicked.connect(toggle)
    content.hide()
    return [button, content]


def _run_forms(session: Session, look: Look, tune: Callable[[], object]) -> list[QWidget]:
    from gdstudio.ui.editors.optimizer_form import OptimizerForm
    from gdstudio.ui.editors.rule_editor import RuleEditor
    from gdstudio.ui.editors.run_form import BranchForm, RunForm
    from gdstudio.ui.editors.run_list import RunList
    from gdstudio.ui.editors.run_options_form import RunOptionsForm

    rule_editor = RuleEditor(session, look)
    return [
        RunList(session, look, tune),
        plain_label(_("Selected run"), "heading"),
        BranchForm(session, look),
        RunForm(session, look),
        rule_editor,
        OptimizerForm(session, look, rule_editor.start_typing),
        *_folded(look, _("More"), RunOptionsForm(session, look)),
    ]


def _problem_forms(session: Session, look: Look, data: DataSources) -> list[QWidget]:
    from gdstudio.ui.editors.data_form import DataForm, FittedForm
    from gdstudio.ui.editors.formula_form import FormulaForm
    from gdstudio.ui.editors.loss_form import LossForm, PenaltyForm
    from gdstudio.ui.editors.model_form import ModelForm
    from gdstudio.ui.editors.race_form import RaceForm

    kinds = ModelForm, FormulaForm, FittedForm, LossForm, DataForm, PenaltyForm
    forms = [kind(session, look, data) for kind in kinds]
    return [*forms, RaceForm(session, look)]


def _scene_forms(session: Session, look: Look) -> list[QWidget]:
    from gdstudio.ui.editors.mark_form import MarkForm
    from gdstudio.ui.editors.scene_form import PresentationForm, SceneForm
    from gdstudio.ui.editors.scene_list import SceneList
    from gdstudio.ui.editors.task_form import TaskForm

    return [kind(session, look) for kind in (SceneList, SceneForm, TaskForm, MarkForm, PresentationForm)]


class Sidebar(QTabWidget):
    """The studio's tabs: Runs, Problem and Scenes."""

    def __init__(self, session: Session, look: Look, data: DataSources, tune: Callable[[], object]) -> None:
        super().__init__(documentMode=True)
        self.setObjectName("sidebar")
        self.setMinimumWidth(SIDEBAR_WIDTH)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(True)
        self.tabBar().setAccessibleName(_("Settings"))
        self._session = session
        self._race_pages: list[tuple[QWidget, QWidget]] = []
        session.changed.connect(self._refresh)  # before the forms, which then need not follow a slide
        self._race_page(_("Runs"), LatePage(partial(_run_forms, session, look, tune)))
        self._race_page(_("Problem"), LatePage(partial(_problem_forms, session, look, data)))
        self._page(_("Scenes"), LatePage(partial(_scene_forms, session, look)))
        self._refresh()

    def _race_page(self, title: str, forms: QWidget) -> None:
        """On a slide, a note stands in for the forms."""
        note = plain_label(_("This scene is a slide. Its text and its picture are under Scenes."), "note", wrap=True)
        self._page(title, forms, note)
        self._race_pages.append((forms, note))

    def _refresh(self) -> None:
        is_slide = self._session.scene.is_slide
        for forms, note in self._race_pages:
            forms.setVisible(not is_slide)
            note.setVisible(is_slide)

    def _page(self, title: str, *parts: QWidget) -> None:
        page = QWidget()
        layout = column(page, spacing=4, margins=(10, 8, 10, 8))
        for part in parts:
            layout.addWidget(part)
        layout.addStretch(1)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(page)
        self.addTab(scroll, title)
