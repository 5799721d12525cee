"""Each run's optimizer: PyTorch's own class where its declaration names one, or else one made from its equations."""

from gdstudio.common.notation import noted
from gdstudio.engine.methods.declaration import Arguments
from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.schedules import cycles_momentum
from gdstudio.engine.methods.update_rule import update_rule
from gdstudio.engine.run.plan import Plan, searches
from gdstudio.export.script.descent import CLIP, NEWTON
from gdstudio.export.script.python_code import call_text, function_text, indented
from gdstudio.export.script.pytorch.functions import TorchLibrary
from gdstudio.export.script.rules import gradient_place, rule_source, settings_of

_RULE = '''\
class Rule(torch.optim.Optimizer):
    """An optimizer that PyTorch lacks. Its `update` sees all parameters as one vector."""

    def __init__(self, params, lr, **settings):
        super().__init__(params, dict(lr=lr, settings=settings))
        [self.group] = self.param_groups
        self.params = self.group["params"]
        self.theta = nn.utils.parameters_to_vector(self.params).detach()
        self.carried = None
        self.n = 0

    def gradient(self):
        return torch.cat([param.grad.flatten() for param in self.params])

    def move_to(self, point):
        nn.utils.vector_to_parameters(point.expand_as(self.theta).clone(), self.params)

    def apply(self, g, **more):
        self.n += 1
        numbers = dict(mu=self.group["lr"], n=self.n, **self.group["settings"])
        tensors = {name: torch.tensor(float(number)) for name, number in numbers.items()}
        self.theta, self.carried = self.update(theta=self.theta, g=g, state=self.carried, **tensors, **more)
        self.move_to(self.theta)

    def step(self, closure=None):
        if closure:
            closure()
        self.apply(self.gradient())'''

_SLOPES = '''\
def slopes_of(value, params):
    """Its derivative by each parameter, which can be differentiated again."""
    if not value.requires_grad:
        return torch.zeros(sum(param.numel() for param in params))
    slopes = torch.autograd.grad(value, params, create_graph=True, materialize_grads=True)
    return torch.cat([slope.flatten() for slope in slopes])'''

_HESSIAN = """\
def hessian_rows(loss, params):
    for slope in slopes_of(loss, params):
        yield slopes_of(slope, params).detach()"""

_SEARCH = """\
def searched(optimizer, closure, d):
    def along(trial):
        optimizer.move_to(optimizer.theta - float(trial) * d)
        loss = closure()
        slope = -slopes_of(loss, optimizer.params) @ d
        return np.float64(loss.item()), np.float64(slope.item())

    value, slope = along(0.0)
    return np.nan if slope > 0 else float(optimizer.group["search"](optimizer.group["lr"], value, slope, along))"""

_IN_TURN = """\
g = torch.zeros_like(self.theta)
for i in range(len(g)):  # each slope is taken after the earlier ones moved
    self.move_to(self.theta - self.group["lr"] * g)
    closure()
    g[i] = {slope}"""

_SOLVE = """\
hessian = torch.stack(list(hessian_rows(loss, self.params)))
matrix = hessian + {damping!r} * torch.eye(len(g))
g = torch.tensor(newton_direction(matrix.numpy(), g.numpy()))"""

_LOOK_AHEAD = '''\
def look_ahead(self):
    """Go to where the gradient is taken. The step comes back."""
    if self.carried:
        self.move_to(self.carried[{place}])'''


def is_native(plan: Plan) -> bool:
    """Whether PyTorch's own class gives this run's numbers."""
    return _native_arguments(plan) is not None


def _native_arguments(plan: Plan) -> Arguments | None:
    optimizer = optimizer_of(plan.optimizer)
    counterpart = optimizer.pytorch
    if counterpart is None or searches(plan.phases):
        return None
    values = dict(plan.optimizer.values)
    cycles = [phase.schedule.values for phase in plan.phases if cycles_momentum(phase.schedule)]
    # Only OneCycleLR knows where PyTorch keeps a momentum, and it cannot be branched.
    if cycles and len(plan.phases) > 1:
        return None
    for momentum in (cycle[end] for cycle in cycles for end in ("base_momentum", "max_momentum")):
        if counterpart.arguments(**values | {str(optimizer.momentum_key): momentum}) is None:
            return None
    return counterpart.arguments(**values)


class Optimizers:
    """Writes the runs' optimizers, and gathers the classes that PyTorch lacks."""

    def __init__(self) -> None:
        self._library = TorchLibrary()
        # The classes' names, by their bodies.
        self._classes: dict[str, str] = {}
        # What the training loop has to know of.
        self.features: set[str] = set()

    def native(self, plan: Plan, rate: float) -> str:
        counterpart = optimizer_of(plan.optimizer).pytorch
        arguments = _native_arguments(plan)
        assert counterpart is not None
        assert arguments is not None
        return call_text(f"torch.optim.{counterpart.name}", "model.parameters()", lr=rate, **arguments)

    def written(self, plan: Plan, rate: float) -> str:
        methods = ["@staticmethod\n" + rule_source("update", update_rule(plan.optimizer), self._library)]
        if (place := gradient_place(plan.optimizer)) is not None:
            self.features.add("look_ahead")
            methods.append(_LOOK_AHEAD.format(place=place))
        if lines := self._step_lines(plan):
            self.features.add("closure")
            methods.append(function_text("step(self, closure)", lines))
        body = "\n".join(indented(["\n\n".join(methods)]))
        if body not in self._classes:
            name = plan.optimizer.kind.title().replace("_", "")
            while name in self._classes.values():
                name += "Variant"
            self._classes[body] = name
        return call_text(self._classes[body], "model.parameters()", lr=rate, **settings_of(plan.optimizer))

    def blocks(self) -> list[str]:
        classes = [f"class {name}(Rule):\n{body}" for body, name in self._classes.items()]
        return [*self._library.sources.values(), noted(_RULE), *classes] if classes else []

    def _step_lines(self, plan: Plan) -> list[str]:
        """Of a step that needs more than the gradient; otherwise none."""
        direction = optimizer_of(plan.optimizer).direction
        helpers = self._library.sources
        if direction == "coordinatewise":
            slope = "self.gradient()[i]"
            if plan.clip:
                helpers["clipped"] = CLIP
                slope = f"clipped({slope}.item(), {plan.clip!r})"
            return [_IN_TURN.format(slope=slope), "self.apply(g)"]
        lines = []
        more = ""
        if direction == "newton":
            helpers |= {"slopes_of": _SLOPES, "hessian_rows": _HESSIAN, "newton_direction": NEWTON}
            lines.append(_SOLVE.format(damping=plan.optimizer.values["damping"]))
        if "H" in update_rule(plan.optimizer).names:
            helpers |= {"slopes_of": _SLOPES, "hessian_rows": _HESSIAN}
            lines.append("H = torch.tensor([row[i].item() for i, row in enumerate(hessian_rows(loss, self.params))])")
            more = ", H=H"
        if searches(plan.phases):
            helpers |= {"slopes_of": _SLOPES, "searched": _SEARCH}
            lines.append('if self.group.get("search"):')
            lines.append('    self.group["lr"] = searched(self, closure, g) * self.group["ramp"]')
        return ["loss = closure()", "g = self.gradient()", *lines, f"self.apply(g{more})"] if lines else []
