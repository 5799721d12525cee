"""The edits that bring a user's own problem: a new formula, a new role for one of its names, and new data."""

from collections.abc import Mapping
from dataclasses import replace

from gdstudio.analysis.defaults.setup import refitted, with_problem
from gdstudio.common.numerals import rounded
from gdstudio.figures.catalogue import presented_panes
from gdstudio.formula.roles import Role, Roles, Room, guess_roles, used_names
from gdstudio.lesson.edits import with_view
from gdstudio.lesson.families import with_table
from gdstudio.lesson.limits import MAX_PANES, MAX_TYPED_PARAMETERS
from gdstudio.lesson.model import Scene
from gdstudio.lesson.problem import Problem
from gdstudio.lesson.run_checks import defined_at
from gdstudio.lesson.wording import without_built_in_words
from gdstudio.ui.editors.input_columns import headings_as_names, in_column_order


def roles_of(problem: Problem) -> Roles:
    inputs = problem.inputs if problem.model is not None else ()
    return Roles(problem.parameters, tuple(problem.constants), inputs)


def room_of(problem: Problem) -> Room:
    """A model has an input for each of its table's input columns."""
    return Room(MAX_TYPED_PARAMETERS, len(problem.inputs) if problem.model is not None else 0)


def guessed_roles(problem: Problem, text: str, old_text: str) -> Roles:
    """The roles of the names in `text`, typed over `old_text`."""
    old = roles_of(problem)
    if len(old.inputs) > 1:
        old = replace(old, inputs=(*old.inputs, *headings_as_names(problem, old.names)))
    return in_column_order(problem, guess_roles(text, old_text, old, room_of(problem)))


def with_formula(scene: Scene, text: str, roles: Roles) -> Scene:
    """A new constant is 1."""
    problem = _recast(scene.problem, text, roles, {})
    return with_problem(scene, problem.but(title="") if problem.title else problem)


def with_role(scene: Scene, name: str, role: Role) -> Scene:
    """Each name keeps its value: a parameter is held where it started, and a constant starts where it was held."""
    old = scene.problem
    roles = roles_of(old)
    roles = in_column_order(old, roles.with_role(name, role, room_of(old), used_names(old.text, roles.names)))
    starts = dict(zip(old.parameters, scene.start, strict=True))
    # Held at 0, a name would often wipe out the others, or divide by zero.
    problem = _recast(old, old.text, roles, {each: rounded(value, 4) for each, value in starts.items() if value})
    scene = with_problem(scene, problem)
    values = starts | old.constants
    start = tuple(values.get(each, 1.0) for each in roles.parameters)
    return scene.but(start=start) if defined_at(problem, start) else scene


def _recast(problem: Problem, text: str, roles: Roles, values: dict[str, float]) -> Problem:
    values = values | problem.constants
    spared = [name for name in problem.parameters if name not in (problem.penalized or ())]
    penalized = [name for name in roles.parameters if name not in spared]
    return problem.but(
        **{problem.text_key: text},
        parameters=roles.parameters,
        penalized=None if problem.penalized is None else penalized,
        inputs=roles.inputs or problem.inputs,
        constants={name: values.get(name, 1.0) for name in roles.constants},
        ranges={name: span for name, span in problem.ranges.items() if name in roles.constants},
    )


def with_data(scene: Scene, keys: Mapping[str, object]) -> Scene:
    """The scene's model is kept if it can take the data; otherwise the plainest one that can is fitted."""
    problem = with_table(scene.problem, keys)
    return _showing_the_fit(refitted(without_built_in_words(scene), problem))


def _showing_the_fit(scene: Scene) -> Scene:
    """In the studio, and to the room. There it takes the place of a rate pane whose lines are flat."""
    panes = presented_panes(scene)
    if "fit" in panes:
        return with_view(scene, detail="fit")
    schedules = [phase.schedule for run in scene.run for phase in run.phases]
    is_flat = all(each.kind == "constant" and not each.values.get("warmup") for each in schedules)
    others = [name for name in panes[1:] if not (name == "rate" and is_flat)]
    return with_view(scene, detail="fit", panes=[panes[0], "fit", *others][:MAX_PANES])
