"""An optimizer's equations, typeset."""

from gdstudio.common.notation import noted
from gdstudio.engine.methods.declaration import Choice
from gdstudio.engine.methods.equations import Equation
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.update_rule import update_rule
from gdstudio.formula.latex import name_latex, to_latex

NEWTON_DIRECTION = r"d = (H + \lambda I)^{-1}\,g"
_ONE_AT_A_TIME = r"\theta_{0} \leftarrow \theta_{0} - \mu_t\,g_{0}(\theta_1, \theta_2)"


class RuleLatex:
    """The symbols that a textbook would use for a rule's names."""

    def __init__(self, choice: Choice) -> None:
        self._optimizer = optimizer_of(choice)
        self._rule = update_rule(choice)
        self.spellings = {key.name: name_latex(key.symbol) for key in self._optimizer.keys if key.numeric}
        self.spellings["g"] = "{d}" if self._optimizer.direction == "newton" else "{g}"
        self.spellings["mu"] = noted(r"{\mu_t}")
        for name in self._rule.names:
            if name.endswith("_hat") and len(name) > len("_hat"):
                self.spellings[name] = r"{\hat" + name_latex(name.removesuffix("_hat")) + "}"

    def name(self, name: str) -> str:
        return self.spellings.get(name, name_latex(name))

    def sign(self, equation: Equation) -> str:
        """An arrow replaces an old value."""
        return r"\leftarrow" if equation.target in ("g", *self._rule.carried) else "="

    def equation(self, equation: Equation) -> str:
        return f"{self.name(equation.target)} {self.sign(equation)} {to_latex(equation.expression, self.spellings)}"

    def lines(self) -> list[str]:
        if self._optimizer.direction == "coordinatewise":
            return [noted(_ONE_AT_A_TIME).format(number) for number in (1, 2)]
        lines = list(map(self.equation, self._rule.equations))
        if self._optimizer.direction == "newton":
            return [NEWTON_DIRECTION, *lines]
        if self._optimizer.gradient_at != "theta":
            return [rf"g = \nabla L({self.name(self._optimizer.gradient_at)})", *lines]
        return lines
