"""Seeded slips of typing. FUZZ_EXAMPLES sets the length of a longer search, and FUZZ_SEED its first seed."""

import os
import random
import time
from contextlib import contextmanager

from gdstudio.common.errors import InputError

_FIRST = int(os.environ.get("FUZZ_SEED", "0"))
_EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "150"))
# Of the processor, for one input. Only a longer search is held to it.
_MOST_SECONDS = 2 if "FUZZ_EXAMPLES" in os.environ else float("inf")

_SIGNS = [*"+-*/^()[]{}|,;:=._'\"#\\%!<>$@ \t\n0129eE", *"−×·÷√²⁻½‖⌊⌋πθ∇⊙₀ₜ̂\xa0\u200b\x00٣х", "**", "1e308", "0,5"]


def search(attempt):
    """Calls `attempt(dice)` with each seed. Returns the share of them that were not refused."""
    accepted = 0
    for seed in range(_FIRST, _FIRST + _EXAMPLES):
        began = time.process_time()
        try:
            attempt(random.Random(seed))
            accepted += 1
        except InputError as refusal:
            assert 0 < len(str(refusal)) < 2000, seed
        except Exception as error:
            error.add_note(f"FUZZ_SEED={seed}")
            raise
        assert time.process_time() - began < _MOST_SECONDS, seed
    return accepted / _EXAMPLES


@contextmanager
def no_refusal():
    """What has been accepted once must not be refused later."""
    try:
        yield
    except InputError as error:
        raise AssertionError(error) from error


def mistyped(dice, text, others):
    """With a few characters lost, added or repeated, or with a piece of one of the `others`."""
    for _slip in range(dice.choice((1, 1, 2, 4))):
        first = dice.randint(0, len(text))
        last = first + dice.choice((0, 0, 1, 1, 2, 6))
        other = dice.choice(others)
        borrowed = other[dice.randrange(len(other)) :][: dice.randint(1, 12)]
        repeated = text[first:last] * dice.choice((2, 3, 45, 300))
        text = text[:first] + dice.choice(("", dice.choice(_SIGNS), borrowed, borrowed, repeated)) + text[last:]
    return text
