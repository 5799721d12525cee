"""A short sitting of the random user in each of its roles. `tests/random_user/long_run.py` goes on for longer."""

import sys

import pytest

from tests.random_user.roles import ROLES
from tests.random_user.sitting import Sitting, role_of

ACTIONS = 300
REACHED = {
    "Explorer": ["on a typed rule", "rules edited"],
    "Author": ["tasks edited", "marks edited", "figures edited", "on a slide", "scenes added", "scenes reordered"],
    "Learner": ["at the course home", "in the study view", "in an experiment", "tries checked"],
    "Lecturer": ["pen strokes", "reveals to a room", "on two screens" if sys.platform == "linux" else "on one screen"],
    "Marker": ["in the marks"],
    "Student": ["responses given", "hand-ins saved"],
}


@pytest.mark.parametrize("seed", range(len(ROLES)), ids=lambda seed: role_of(seed).__name__)
def test_nothing_that_a_user_does_breaks_the_program(qapp, tmp_path, seed):
    sitting = Sitting(seed, tmp_path)
    parts = REACHED[role_of(seed).__name__]
    fault = sitting.run(ACTIONS, parts)
    assert not fault, fault
    assert [part for part in parts if not sitting.tally[part]] == []
