"""What an update costs. Every budget of work and every estimate of time starts from here."""

from gdstudio.engine.methods.optimizers import optimizer_of
from gdstudio.engine.methods.schedules import SCHEDULES
from gdstudio.engine.methods.update_rule import update_rule
from gdstudio.engine.problems.fields import USUAL_OPERATIONS, Field
from gdstudio.engine.problems.loss_function import LossFunction
from gdstudio.engine.problems.objective import Objective
from gdstudio.engine.run.plan import Plan

# On one run, each call into numpy takes as long as this many rows, and this many rows take a microsecond.
_ROWS_PER_CALL = 1200
_ROWS_PER_MICROSECOND = 50
# A Hessian, or one column of a network's, in evaluations of the gradient.
_CURVATURE = 2
# Updating this many of a network's weights costs as much as one row.
_WEIGHTS_PER_ROW = 4
# Above this many operations, a step takes about half a millisecond, and the search for minima several frames.
_COSTLY_OPERATIONS = 150_000
# With more parameters, merely writing out a typed loss's Hessian takes several frames.
_QUICK_PARAMETERS = 8
# Runs × rows in one step of an ensemble, which bounds the wait for a cancel.
_ENSEMBLE_STEP_COST = 1_000_000
# Runs × parameters, which bounds its memory.
_ENSEMBLE_NUMBERS = 200_000


def evaluation_operations(loss: LossFunction, batch: int = 0) -> int:
    """The operations on one number that take as long as an evaluation, and another on a batch."""
    per_row = loss.operations if isinstance(loss, Field) else USUAL_OPERATIONS * loss.work // loss.cost
    return (loss.cost + batch + _ROWS_PER_CALL) * per_row


def is_costly(objective: Objective) -> bool:
    """Whether its steps are too long for the gaps between frames. Some methods' are on any network."""
    if objective.vector or objective.size > _QUICK_PARAMETERS:
        return True
    return max(map(evaluation_operations, (objective.loss, objective.recorded))) > _COSTLY_OPERATIONS


def evaluations_within(loss: LossFunction, budget: int) -> int:
    """How many evaluations at one point cost as much as `budget` rows of a usual model."""
    return budget // (loss.work + _ROWS_PER_CALL)


def step_cost(objective: Objective, plan: Plan) -> int:
    """In rows of a usual model, a closed form counting as one."""
    optimizer = optimizer_of(plan.optimizer)
    evaluations = max(SCHEDULES[phase.schedule.kind].evaluations for phase in plan.phases)
    if optimizer.direction == "coordinatewise":
        evaluations += objective.size - 1
    if optimizer.direction == "newton" and objective.vector:
        evaluations += _CURVATURE * objective.size
    elif optimizer.direction == "newton":
        evaluations += _CURVATURE
    elif "H" in update_rule(plan.optimizer).names:
        evaluations += objective.loss.diagonal_evaluations
    if optimizer.gradient_at != "theta" and not plan.batch:
        evaluations += 1
    recording = objective.recorded.work if plan.batch or objective.recorded is not objective.loss else 0
    source = objective.batch_loss if plan.batch else objective.loss
    each = source.work * (plan.batch or source.cost) // source.cost
    # A schedule that looks at the loss needs it between the records too.
    recording //= 1 if plan.looks_at_loss else plan.record_every
    updating = objective.size // _WEIGHTS_PER_ROW if objective.vector else 0
    return max(1, evaluations * each + recording + updating)


def largest_ensemble(objective: Objective, plan: Plan) -> int:
    """How many variants of the run may be stepped together."""
    return min(_ENSEMBLE_STEP_COST // step_cost(objective, plan), _ENSEMBLE_NUMBERS // objective.size)


def step_seconds(objective: Objective, plan: Plan) -> float:
    """Roughly, for one run on a modest computer."""
    cost = step_cost(objective, plan)
    in_numpy = objective.vector or plan.batch or max(objective.loss.cost, objective.recorded.cost) > 1
    return 1e-6 * ((_ROWS_PER_CALL + cost) / _ROWS_PER_MICROSECOND if in_numpy else cost)
