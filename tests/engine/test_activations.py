"""The quicker tanh is tanh, on any processor."""

import numpy as np

from gdstudio.engine.problems.network_activations import tanh_from_exp


@np.errstate(over="ignore")
def test_tanh_from_exp_keeps_13_digits_at_every_size():
    sizes = np.concatenate([np.geomspace(1e-300, 1e300, 5000), np.geomspace(1e-4, 40, 50_000)])
    sums = np.stack([sizes, -sizes])
    np.testing.assert_allclose(tanh_from_exp(sums.copy()), np.tanh(sums), rtol=1e-13)


def test_tanh_from_exp_is_exact_at_the_ends():
    values = tanh_from_exp(np.array([-np.inf, -30, 0, 30, np.inf, np.nan]))
    np.testing.assert_array_equal(values, [-1, -1, 0, 1, 1, np.nan])
