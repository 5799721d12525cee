"""Whatever is typed as a formula, a schedule or a rule is refused clearly, or runs, is typeset, saves and reopens."""

import numpy as np

from gdstudio import api
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.export.script.program import script_text
from gdstudio.lesson.edits import with_run
from gdstudio.lesson.files.reading import lesson_text, parse_lesson
from gdstudio.lesson.model import Lesson
from gdstudio.session.snapshot import Snapshot
from gdstudio.ui.editors.problem_edits import guessed_roles, with_formula
from gdstudio.ui.editors.rule_edits import missing_constants, with_lines
from tests.fuzz.damage import mistyped, no_refusal, search
from tests.scenes import FIVE_POINTS, scene

FORMULAS = (
    "f(x, y) = (1 - x)^2 + 100(y - x²)²",
    r"$\frac{1}{2}\left(w_{1}^2 + \lambda w_2^2\right) + \sqrt[3]{1 + w_1^2}$",
    "lambda x, y: np.sin(x)**2 + abs(y).pow(3) % 2",
    "=POWER(x; 2) + MAX(0,5; y)",
    "Sin[x] Cos[y] + Log[1 + x^2]",
    "@(x) x(1).^2 + 3*x(2).^2",
    "θ₀ + θ₁·x − ½|θ₀| + ⌊x⌋",
    "a/(1 + e^(-k(x - x0))) + log_3 (2 + x^2)",
    "theta[0]*tanh 2x + cos^2 x + clip(b, -1, 1) + ‖b‖",
)
SCHEDULES = (
    "rate / (1 + t/10)",
    r"rate \cdot \frac{1 + \cos(\pi t / T)}{2}",
    "rate*0,5^⌊t/3⌋",
    "min(rate, 1/√(t + 1))",
)
RULES = (
    "v = 0.9*v + g  # a heavy ball\ntheta -= lr*v",
    "m_t = β₁ m_{t-1} + (1 - β₁) g_t\nm̂ = m_t/(1 - β₁^t)\nθ_{t+1} = θ_t - η m̂",
    "v_t = γv_{t-1} + η∇f(θ)\nθ = θ − v_t",
    "G += g ⊙ g\n\\theta \\leftarrow \\theta - \\frac{\\alpha}{\\sqrt{G + \\epsilon}} g",
    "s = sum(g^2)\nd = positive(s - 1, g/sqrt(s), g/max(H, 1))\ntheta = theta - mu*d + (theta0 - theta)/(n + 1)",
)


@no_refusal()
def use(typed):
    lesson = Lesson.of(scene=[typed.but(steps=4)])
    reopened = parse_lesson(lesson_text(lesson))
    assert reopened == lesson
    history = api.run(reopened.scene[0])[0]
    assert np.isfinite(history.points).all()
    compile(script_text(typed), "script", "exec")
    snapshot = Snapshot.finished(reopened.scene[0])
    assert snapshot.verdict(0, 4).summary
    if snapshot.last_workable_update(0) >= 0:
        assert snapshot.worked_update(0, 0, 4)


def test_formulas_and_models():
    def attempt(dice):
        before = dice.choice((scene(), scene(problem=FIVE_POINTS)))
        text = mistyped(dice, dice.choice(FORMULAS), FORMULAS)
        use(with_formula(before, text, guessed_roles(before.problem, text, before.problem.text)))

    assert search(attempt) > 0.05


def test_schedules():
    def attempt(dice):
        text = mistyped(dice, dice.choice(SCHEDULES), FORMULAS + SCHEDULES)
        typed = scene({"schedule": {"kind": "formula", "formula": text}})
        assert schedule_latex(typed.run[0].schedule)
        use(typed)

    assert search(attempt) > 0.05


def test_rules():
    before = scene({"optimizer": "formula"})
    old = before.run[0].optimizer

    def attempt(dice):
        lines = mistyped(dice, dice.choice(RULES), RULES + FORMULAS).split("\n")
        rule = with_lines(old, lines, old, missing_constants(old, lines, old))
        use(with_run(before, 0, optimizer=rule))

    assert search(attempt) > 0.05
