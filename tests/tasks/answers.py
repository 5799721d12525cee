"""A task's right response, or why it has none."""

from gdstudio.analysis.tasks.solving import solving
from gdstudio.common.errors import InputError
from gdstudio.work.progress import finish


def right_response(scene):
    return finish(solving(scene))


def task_fault(scene):
    """Why the task should not be set as it is."""
    try:
        right_response(scene)
    except InputError as error:
        return str(error)
    return None
