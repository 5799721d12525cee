"""Whether a run can be made: its methods go together, and the loss has a value at its start."""

import numpy as np

from gdstudio.common.i18n import _
from gdstudio.engine.methods.optimizers import WEIGHT_DECAY, optimizer_of
from gdstudio.engine.problems.loss_function import Order
from gdstudio.engine.problems.network_loss import NEWTON_PARAMETERS
from gdstudio.engine.run.cost import evaluation_operations
from gdstudio.engine.run.plan import Plan, searches
from gdstudio.lesson.problem import Problem

_COSTLY_OPERATIONS = 5_000_000
_SAMPLED_ROWS = 64


def schedule_conflict(plan: Plan) -> str | None:
    """Why a run's schedule does not go with the rest of it."""
    optimizer = optimizer_of(plan.optimizer)
    if searches(plan.phases):
        if not optimizer.line_search or plan.perturbed:
            return _("A line search works only with plain gradient descent or Newton, without noise or batches.")
        if plan.optimizer.values.get(WEIGHT_DECAY.name):
            return _("A line search follows the loss alone, so it does not go with weight decay.")
    if plan.cycles_momentum and not optimizer.momentum_key:
        return _("This optimizer has no momentum to cycle. Choose one such as Momentum or Adam.")
    return None


def unfit_for_network(plan: Plan, size: int) -> str | None:
    """Why a run's optimizer cannot train a network of that many parameters."""
    direction = optimizer_of(plan.optimizer).direction
    if direction in ("newton", "coordinatewise") and size > NEWTON_PARAMETERS:
        cause = _("This optimizer takes a network of at most {limit} parameters, and this one has {count}.")
        return cause.format(limit=NEWTON_PARAMETERS, count=size)
    return None


def defined_at(problem: Problem, point: tuple[float, ...]) -> bool:
    """Of a costly loss only a sample of rows is asked. If another row has no value there, the race says so."""
    objective = problem.objective
    for loss in {objective.loss, objective.recorded}:
        is_costly = evaluation_operations(loss) > _COSTLY_OPERATIONS
        asked = loss.thinned(_SAMPLED_ROWS) if is_costly else loss
        if objective.vector:
            values = asked.at_points(np.array([point]))
        else:
            values = np.array(asked.on_floats(Order.VALUE)(*point[: objective.size]))
        if not np.isfinite(values).all():
            return False
    return True
