"""Random formulas and tables, as a user would type or paste them."""

import numpy as np

# Each as typed and in Python. The first keep a surface's loss from falling without end.
_WALLS = (
    ("{a}x^2 + {b}y^2", "{a}*x**2 + {b}*y**2"),
    ("{a}(x - 1)² + (x + {b}y)²", "{a}*(x - 1)**2 + (x + {b}*y)**2"),
    ("(x^2 - {a})^2 + {b}*y**2", "(x**2 - {a})**2 + {b}*y**2"),
    ("({a} - x)^2 + {b}(y - x^2)^2", "({a} - x)**2 + {b}*(y - x**2)**2"),
    ("√(1 + {a}x^2) + ln(1 + y^2) + y^2/{b}", "sqrt(1 + {a}*x**2) + log(1 + y**2) + y**2/{b}"),
    ("x^2 + {a}y^2 + {b}(z - xy)^2", "x**2 + {a}*y**2 + {b}*(z - x*y)**2"),
    ("{a}x^2 + x^4/{b}", "{a}*x**2 + x**4/{b}"),
)
_BUMPS = (
    ("", ""),
    (" + {a}", " + {a}"),
    (" - {a}x", " - {a}*x"),
    (" + {a} sin({b}x)", " + {a}*sin({b}*x)"),
    (" − {a}·exp(-{b}(x - 1)^2)", " - {a}*exp(-{b}*(x - 1)**2)"),
    (r" + \frac{{{a}}}{{1 + x^2}}", " + {a}/(1 + x**2)"),
)
MODELS = {
    "w x + b": "w*x + b",
    "a*x^2 + b*x + c": "a*x**2 + b*x + c",
    "a tanh(x) + b": "a*tanh(x) + b",
    "a sin(b x)": "a*sin(b*x)",
    "w*x": "w*x",
}


def surface(dice):
    """As typed, and in Python."""
    typed = ""
    meaning = ""
    for terms in (_WALLS, _BUMPS):
        numbers = {name: dice.choice((0.5, 1, 1.5, 2, 3, 5)) for name in "ab"}
        spelling, python = dice.choice(terms)
        typed += spelling.format(**numbers)
        meaning += python.format(**numbers)
    return typed, meaning


def table(dice):
    """Its text, its inputs as [row, input], and its target."""
    stream = np.random.RandomState(dice.getrandbits(32))
    rows = dice.randint(14, 30)
    inputs = dice.choice((1, 1, 1, 2, 2, 3))
    x = (dice.choice((0, 0, 2)) + dice.choice((1, 1, 3)) * stream.standard_normal((rows, inputs))).round(2)
    y = (1 + x @ stream.standard_normal(inputs) + 0.6 * stream.standard_normal(rows)).round(2).tolist()
    if labels := dice.choice(((), (), ("No", "Yes"), ("low", "mid", "high"))):
        y = [labels[rank * len(labels) // rows] for rank in np.argsort(np.argsort(y + stream.standard_normal(rows)))]
    separator, mark = dice.choice((("\t", "."), ("\t", ","), (",", "."), (";", ",")))
    lines = [[*("size", "depth", "load")[:inputs], "result"]]
    lines += [[*row, target] for row, target in zip(x.tolist(), y, strict=True)]
    text = "\n".join(separator.join(str(cell).replace(".", mark) for cell in line) for line in lines)
    return text, x, y
