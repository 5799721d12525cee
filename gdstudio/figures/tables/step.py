"""The selected run's update, with this step's numbers put in."""

import math
from functools import cached_property, partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gdstudio.analysis.searched_line import SearchedLine
from gdstudio.analysis.worked_step import Stage
from gdstudio.common.i18n import _
from gdstudio.common.numerals import reading_digits
from gdstudio.figures.run_style import run_color, run_marker
from gdstudio.figures.tables.scrolled import ScrolledFigure
from gdstudio.figures.tables.step_layout import Block, stacked_blocks
from gdstudio.figures.tables.step_line import LineSketch
from gdstudio.figures.tables.step_style import Style, fitting_style, smallest_style
from gdstudio.plotting.look import shade
from gdstudio.plotting.text import draw_text, elided, text_width
from gdstudio.work.remembering import remembered

_WIDE = 560  # pixels; from here on, there is room for more digits
# A line search's sketch takes this share of the page, within these heights in pixels.
_SKETCH_SHARE = 0.42
_SKETCH_HEIGHTS = 130, 340


class StepFigure(ScrolledFigure):
    """One update, worked out as on a blackboard: each rule in symbols, and then in numbers."""

    # How many seconds a replay may take. Until it arrives, an earlier update is shown under its own heading.
    patience = math.inf
    # Pixels of the heading that are left free for a picker.
    reserved = 0

    @cached_property
    def _shown_updates(self) -> dict[int, int]:
        """For the latest step that was asked about."""
        return {}

    def forget_updates(self) -> None:
        """So that the replay goes further."""
        self._shown_updates.clear()

    def lags(self, step: int) -> bool:
        return self._update_at(step) < self.snapshot.own_update_at(self.scene.selected, step)

    @property
    def _wide(self) -> bool:
        return self.size[0] >= self.look.px(_WIDE)

    @property
    def _small(self) -> bool:
        return not self._wide and self.size[1] < self.look.px(300)

    @property
    def _digits(self) -> int:
        return min(reading_digits(), 7 if self._wide else 5)

    @property
    def _last_update(self) -> int:
        return self.snapshot.last_workable_update(self.scene.selected)

    def _update_at(self, step: int) -> int:
        """The update that is shown at a step, or the run's last; -1 if there is none yet."""
        run = self.scene.selected
        if step not in self._shown_updates:
            self.forget_updates()
            wanted = self.snapshot.own_update_at(run, step)
            self._shown_updates[step] = self.snapshot.replay_towards(run, wanted, self.patience)
        return self._shown_updates[step]

    def stages(self, step: int) -> list[Stage]:
        return self._stages_of(self._update_at(step))

    def _stages_of(self, t: int) -> list[Stage]:
        if self._last_update < 0:
            return []
        return self.snapshot.worked_update(self.scene.selected, t, self._digits)

    def line(self, step: int) -> SearchedLine | None:
        return self._line_of(self._update_at(step))

    @remembered()
    def _line_of(self, t: int) -> SearchedLine | None:
        return self.snapshot.searched_line(self.scene.selected, t)

    @property
    def _sketch_height(self) -> float:
        if not self.scene.run[self.scene.selected].searches:
            return 0
        least, most = map(self.look.px, _SKETCH_HEIGHTS)
        return min(max(_SKETCH_SHARE * self.shown.height(), least), most)

    @cached_property
    def _style(self) -> Style:
        """The same for every step, so that the page holds still while playing."""
        look = self.look
        width = self.size[0]
        if self._small or self._last_update < 0:
            return smallest_style(look)
        early, later = self.snapshot.sample_updates(self.scene.selected, self._digits)
        room = self.shown.height() - look.px(8) - self._sketch_height
        return fitting_style(look, width - look.px(26), room, early, later)

    def blocks(self, step: int) -> list[Block]:
        return self._blocks_of(self._update_at(step))

    @remembered()
    def _blocks_of(self, t: int) -> list[Block]:
        top = self._sketch_height if self._line_of(t) else 0
        stages = self._stages_of(t)
        stacked = partial(stacked_blocks, style=self._style, look=self.look, width=self.size[0], top=top)
        whole = stacked(stages)
        if self._shows_the_move(whole) or not self._small:
            return whole
        # Beside the editors, which show the rules, it is the numbers that must stay in sight.
        numbers = stacked([stage._replace(rule="") if stage.lines else stage for stage in stages])
        return numbers if self._shows_the_move(numbers) else whole

    def _shows_the_move(self, blocks: list[Block]) -> bool:
        return all(block.rect.bottom() <= self.shown.height() for block in blocks if block.stage.moves)

    def body_height(self, step: int) -> float:
        return max((block.rect.bottom() for block in self.blocks(step)), default=0.0)

    def heading(self, step: int) -> str:
        t = self._update_at(step)
        if t < 0:
            return _("no step taken yet")
        return _("step {first} → {second}").format(first=t, second=t + 1)

    @property
    def heading_height(self) -> int:
        return self.look.px(28 if self.size[1] < self.look.px(500) else 40)

    @property
    def reserved_rect(self) -> QRectF:
        height = self.look.px(22)
        left = self.size[0] - self.look.px(14) - self.reserved
        return QRectF(left, (self.heading_height - height) // 2, self.reserved, height)

    def paint_heading(self, painter: QPainter, step: int) -> None:
        look = self.grown(self.heading_height / self.look.px(28))
        run = self.scene.selected
        y = self.heading_height / 2
        right = self.size[0] - self.look.px(20 if self.reserved else 16) - self.reserved
        heading = self.heading(step)
        bold = look.font(12, bold=True)
        room = right - text_width(heading, look.font(12)) - look.px(34)
        name = elided(self.scene.run[run].label, bold, room)
        run_marker(look, self.scene, run, 4.5).paint(painter, [(look.px(15), y)])
        draw_text(painter, look.px(26), y, name, bold, look.theme.ink)
        draw_text(painter, right, y, heading, look.font(12), look.theme.ink, anchor=1)

    def paint_body(self, painter: QPainter, step: int, shown: QRectF) -> None:
        if line := self.line(step):
            self._sketch(line).paint(painter)
        for block in self.blocks(step):
            if not block.rect.intersects(shown):
                continue
            if block.stage.moves:
                self._paint_highlight(painter, block)
            for formula in block.formulas:
                formula.paint(painter)
            if block.stage.note:
                self._paint_note(painter, block)

    def _sketch(self, line: SearchedLine) -> LineSketch:
        look = self.look
        margin = self._style.margin
        rect = QRectF(margin, look.px(4), self.size[0] - 2 * margin - look.px(6), self._sketch_height - look.px(4))
        growth = min(max(1, rect.width() / look.px(440)), rect.height() / look.px(126), 1.4)
        return LineSketch(line, self.grown(growth), rect, run_color(look, self.scene, self.scene.selected))

    def _paint_highlight(self, painter: QPainter, block: Block) -> None:
        radius = 0.35 * self._style.size
        color = run_color(self.look, self.scene, self.scene.selected)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade(color, 0.1))
        painter.drawRoundedRect(block.rect.adjusted(-radius, 1, radius / 2, -1), radius, radius)

    def _paint_note(self, painter: QPainter, block: Block) -> None:
        """Under the rule where that has its own column, and else at the end of the first row."""
        style = self._style
        em = style.size
        first = block.formulas[0]
        y = first.baseline - 0.3 * em
        if style.column:
            x = style.margin
            anchor = 0
            room = style.column - em
            if block.stage.rule:
                y += (first.box.descent + 0.95) * em
        else:
            x = block.rect.right()
            anchor = 1
            row_end = max(formula.right for formula in block.formulas if formula.baseline == first.baseline)
            room = x - em / 2 - row_end
        if room > 3 * em:
            font = self.grown(max(1, em / self.look.px(19))).font(11)
            draw_text(painter, x, y, elided(block.stage.note, font, room), font, self.look.theme.muted, anchor)
