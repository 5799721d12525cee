"""Rearranging an update so that factors which a whole map shares are multiplied in once, not cell by cell."""

from collections.abc import Collection

from gdstudio.formula.tree import ONE, Node, call, names_in, reduce


def as_sum(target: str, update: Node, fixed: Collection[str]) -> tuple[Node, Node]:
    """(weight, update of the sum), for a running mean that starts at 0: the mean is that weight times the sum.

    m ← β m + (1 − β) g becomes m ← β m + g, with the weight 1 − β. Any other update stays, with the weight 1.
    """
    match update:
        case Node("+", (Node("*", (decay, Node("name", name=name))) as kept, Node("*", (weight, term)))):
            if name == target and (names_in(decay) | names_in(weight)) <= set(fixed) and target not in names_in(term):
                return weight, kept + term
    return ONE, update


def gathered(update: Node, shared: Collection[str]) -> Node:
    """The same value up to rounding. Only for an optimizer's equations, where a factor under a root is positive.

    Adam's μ (m/a) / (√(v/b) + ε) becomes (μ √b / a) · m / (√v + ε √b), with one division where there were three.
    """

    def split(node: Node, args: list[tuple[Node, Node]]) -> tuple[Node, Node]:
        """(shared factor, the rest)"""
        if not args:
            return (node, ONE) if node.op == "number" or node.name in shared else (ONE, node)
        (factor, rest), (other_factor, other_rest) = args[0], args[-1]
        whole = Node(node.op, tuple(a * b for a, b in args))
        if all(each is ONE for __, each in args):
            return whole, ONE
        if node.op == "*":
            return factor * other_factor, rest * other_rest
        if node.op == "/":
            return factor / other_factor, rest / other_rest
        if node.op == "sqrt" and factor is not ONE:
            return call("sqrt", factor), call("sqrt", rest)
        if node.op == "+" and factor.op == "sqrt" and other_rest is ONE:
            return factor, rest + other_factor / factor
        return ONE, whole

    factor, rest = reduce(update, split)
    return factor * rest
