"""What the random user types, pastes, presses and looks at."""

NUMBERS = (
    *("0", "1", "2", "3", "7", "12", "40", "150", "0.5", "0,03", "3e-2", ".9", "0.999", "1.5", "-1", "−2,5", "-0"),
    *("1e-9", "1e-100", "1e-300", "5e-324", "1e9", "1e100", "-1e100", "1e308", "1e999", "4294967296", "2,000"),
    *("", " ", "nan", "inf", "-", "1e", "1..2", "½", "٣", "1 000", "2е-1", "0x10"),
)
# {0} and {1} stand for the problem's parameters.
SURFACES = (
    *("{0}^2 + {1}^2", "{0}*{1}", "{0}", "0", "-{0}^2 - {1}^2", "abs({0}) + abs({1})", "sqrt({0}) + {1}^2", "1/{0}"),
    *("log({0}*{1})", "exp({0}^2)", "exp(exp({1}))", "tan({0}*{1})", "{0}^{1}", "1e90*{0}^4", "1e-200*{1}^2", "(("),
    *("sin(1/{0})", "1e15 + {0}", "{0}*x + {1}", "{0}*exp({1}*x)", "{0}/x", "sin({0}*x)", "k*{0}^2", "max({0}, 0)"),
    *("a^2 + 10*b^2 + c^2", "a*b*c*d", "sqrt(a) + b^2 + c^2", "a*x^2 + b*x + c", "a + b*x1 + c*x2", "k*x1*x2"),
)
WORDS = (
    *("<b>lr<0.1", "a & b", "$\\frac{1}{$", "$x^2$ **b**", "{name} %s", "[*]", '"\\', "μ Шаг 🙂", "שלום", "# A", ""),
    "W" * 24,
)
PRIVATE_NOTE = "For my eyes"
STUDENTS = ("ana", "Борис 7", "<b>&", "ana", " ANA ", "anna", "")
BY_FIELD = {
    "speaker_notes": (PRIVATE_NOTE,),
    "student": STUDENTS,
    "response": ("2", "0,5", "-1.25", "1e999", "-", "two", "1/3", ""),
    "task value": ("loss", "x", "a + b", "rate", "1/0", "log(-loss)", "nothing", ""),
    "levels": ("1 2 5", "0", "-1 1e100", "1 1", "a", ""),
    "question": ("Why @{start.1}?", "@{k", "@{nothing}", "$@{k}$", "Why?", ""),
    "parameters": ("x", "x, y", "y, x", "w0, w1", "w0", "w, b", "a b c", "", "x, x", "θ"),
    "constants": ("k = 10", "k = 0; a = -1", "k=1e100", "k", "", "x = 1"),
    "rule": (
        *("theta -= mu*g", "theta = theta - mu*k*g", "theta = 1/0", "theta = sqrt(-theta)", "theta += 1e100*H", "m ="),
        *("theta -= mu*sign(g)/n", "theta -= mu*g/sum(g^2)", "θ ← 𝜃 - (", "theta = 0", "# nothing", ""),
    ),
    "units": ("4", "3, 2", "1 1 1 1 1 1", "2 2 2 2 2 2 2", "0", "", "99999", "a"),
    "penalized": ("a", "a, b", "", "nothing"),
    "color": ("#0072b2", "#ffffff", "red", ""),
    "schedule.milestones": ("1, 2, 3", "5 5 0", "", "1e9", "-1"),
    "schedule.formula": ("1/t", "0", "-1", "1/(t+1)", "exp(t)", "sqrt(5-t)", "t/T", "sin(t)", "1e100"),
}
TABLES = (
    *("x\ty\n1\t2\n2\t4.5\n3\t5\n", "a;b\n0;0\n1;1\n2;1\n3;0\n", "1,1\n1,1\n", "5\t7\n", "words", ""),
    *("t,v\n1e9,1e-9\n2e9,3e-9\n4e9,\n5e9,2e-9\n", "x,y\n-1e90,1e90\n1e90,0\n", "x,y\n0,0\n0,1\n0,2\n"),
    "size,rooms,price\n2104,3,399900\n1600,3,329900\n2400,4,369000\n1416,2,232000\n3000,4,539900\n",
    "hours,passed\n1,No\n2,No\n3,Yes\n4,No\n5,Yes\n6,Yes\n",
    "u,v,kind\n" + "".join(f"{row % 4},{row % 5},{('<b>', '$x{', 'ё')[row % 3]}\n" for row in range(12)),
    "u,v,kind\n1,2,a\n2,1,a\n3,3,a\n4\n",
)
VIEWS = (
    *({"main": name} for name in ("map", "map", "surface", "contour")),
    *({"detail": name} for name in ("fit", "table", "step", "scores")),
    {"main": "contour", "layers": ["gradient", "flow", "curvature", "step"]},
    {"seeds": 5},
    *({"upper": name} for name in ("loss", "accuracy")),
    *({"lower": name} for name in ("rate", "gradient_norm", "sharpness")),
    {"main": "contour", "layers": ["penalty"]},
    {"loss_axis": "excess"},
)
PLAYBACK_KEYS = ("Space", "Space", "Space", "Right", "Right", "Left", "Home", "End", "+", "-")
OTHER_KEYS = (
    *("PgDown", "PgDown", "PgUp", "Ctrl+PgDown", "Ctrl+PgUp", "R", "B", "Esc", "E", "0", "1", "2", "3", "4"),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+R", "Ctrl+B", "Ctrl+G", "Ctrl+Shift+N", "Ctrl+=", "Ctrl+-", "Shift+Left"),
    *("Tab", "Tab", "Shift+Tab", "Up", "Down", "Return", "Backspace", "F2", "Ctrl+L", "F4", "Ctrl+Backspace"),
    *("Ctrl+Shift+K", "Ctrl+K", "Ctrl+Up", "Ctrl+Down", "Ctrl+S"),
)
CLICKER_KEYS = ("Right", "Right", "Right", "Down", "PgDown", "PgDown", "Left", "Up", "PgUp", ".", "Shift+F5", "R")

# The offscreen platform's own screen has no name.
_LAPTOP = {"": (0, 0, 1024, 640)}
TWO_SCREENS = _LAPTOP | {"projector": (1024, 0, 800, 600)}
SCREENS = (
    *(_LAPTOP, TWO_SCREENS, TWO_SCREENS),
    _LAPTOP | {"projector": (1024, 0, 1024, 576)},
    _LAPTOP | {"projector": (0, 0, 800, 600)},  # mirrored
    TWO_SCREENS | {"monitor": (-900, 0, 900, 600)},
)
