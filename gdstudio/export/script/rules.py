"""An optimizer's equations as a Python function."""

from gdstudio.common.notation import rate_word
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.update_rule import UpdateRule, update_rule
from gdstudio.export.script.python_code import Library, call_text, expressions, function_text, identifiers
from gdstudio.formula.tree import Node, call, reduce, symbol


def rule_source(name: str, rule: UpdateRule, library: Library) -> str:
    """It takes the state as a list, or None at first, and gives the new point and state."""
    spelt = _spellings(rule)
    carried = ", ".join(spelt[variable] for variable in rule.carried[1:])
    first_values = [dict(rule.state)[variable] for variable in rule.carried[1:]]
    first = ", ".join("theta" if value == "theta" else f"0 * theta + {value!r}" for value in first_values)
    lines = [f"[{carried}] = state or [{first}]"] if carried else []
    for equation in rule.equations:
        parts, (text,) = expressions([reduce(equation.expression, _with_totals)], library, spelt)
        lines += [*parts, f"{spelt[equation.target]} = {text}"]
    keys = [spelt[key] for key in rule.settings] + (["H"] if "H" in rule.names else [])
    heading = call_text(name, "theta", "g", rate_word(), "n", "state", *keys)
    return function_text(heading, [*lines, f"return theta, [{carried}]"])


def settings_of(choice: Choice) -> dict[str, float]:
    """The function's further arguments."""
    rule = update_rule(choice)
    spelt = _spellings(rule)
    return {spelt[key]: choice.values[key] for key in rule.settings}


def gradient_place(choice: Choice) -> int | None:
    """Where the state holds the point at which the gradient is taken, unless that is `theta`."""
    name = optimizer_of(choice).gradient_at
    return None if name == "theta" else update_rule(choice).carried.index(name) - 1


def _spellings(rule: UpdateRule) -> dict[str, str]:
    spelt = identifiers(sorted(rule.names - {"mu"}), reserved=["state", "params", "lr", rate_word()])
    return spelt | {"mu": rate_word()}


def _with_totals(node: Node, args: list[Node]) -> Node:
    """A sum needs to know how many parameters there are."""
    if node.op == "sum":
        return call("total", *args, symbol("theta"))
    return Node(node.op, tuple(args)) if args else node
