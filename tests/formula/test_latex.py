import pytest

from gdstudio.engine.methods.optimizers import OPTIMIZERS
from gdstudio.engine.methods.rule_latex import RuleLatex
from gdstudio.engine.methods.schedule_latex import schedule_latex
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.formula.functions import FUNCTIONS
from gdstudio.formula.latex import number_latex, to_latex
from gdstudio.formula.parser import parse
from gdstudio.lesson.choices import fresh

# ziamath finds its fonts by a call that Python 3.11 marks as deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:(path|open_binary) is deprecated:DeprecationWarning")


def assert_renders(latex):
    import ziamath

    picture = ziamath.Latex(latex)
    assert picture.getsize()[0] > 0
    # An unknown command would be drawn as its own letters.
    assert "\\" not in "".join(picture.mathml.itertext()), latex


@pytest.mark.parametrize("kind", SCHEDULES)
def test_schedule_rules_render(kind):
    assert_renders(schedule_latex(fresh(SCHEDULES[kind]).but(warmup=3)))


def test_optimizer_rules_render():
    choices = [fresh(method) for method in OPTIMIZERS.values()]
    choices += [choice.but(**{flag: True}) for choice in choices for flag in OPTIMIZERS[choice.kind].variants]
    for line in {line for choice in choices for line in RuleLatex(choice).lines()}:
        assert_renders(line)


def test_functions_and_odd_names_render():
    names = ("θ", "w₀", "вес", "a_b", "_", "__1", "lambda", "a½", "x_")
    calls = [f"{name}({', '.join('θ' * function.arity)})" for name, function in FUNCTIONS.items()]
    assert_renders(to_latex(parse("+".join([*calls, *names, "pi e"]), names)))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("x - (x + 1)", r"{x} - \left({x} + 1\right)"),
        ("(-x)^2", r"{\left(-{x}\right)}^{2}"),
        ("2*3/x", r"\frac{2 \cdot 3}{{x}}"),
    ],
)
def test_brackets_keep_the_meaning(text, latex):
    assert to_latex(parse(text, ("x",))) == latex


def test_numbers():
    assert to_latex(parse("x^2", ("x",)), {"x": -2.0}) == r"{\left(-2\right)}^{2}"
    assert [number_latex(v) for v in (-0.0, 1e-8, 2.5e20)] == ["0", "10^{-8}", r"2.5 \cdot 10^{20}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a*sum(g*a)", r"{a}\,\sum {g}\,{a}"),
        ("sum(g - a)", r"\sum \left({g} - {a}\right)"),
        ("sum(g)*a", r"\left(\sum {g}\right)\,{a}"),
        ("-a*sum(g)*a", r"\left(-{a}\,\sum {g}\right)\,{a}"),
        ("sum(g)^2", r"{\left(\sum {g}\right)}^{2}"),
    ],
)
def test_a_sum_is_a_sigma_whose_reach_is_plain(text, expected):
    assert to_latex(parse(text, ("a", "g"), in_rule=True)) == expected
