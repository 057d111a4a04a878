"""The regression behind gcm: what its terms span, and its stated limits."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from condind.frames.samples import Column
from condind.testing.smoothing import Smoother, Untestable, Variable, require_room


def number(values):
    return Variable(Column(np.asarray(values, float), is_factor=False))


def label(codes):
    return Variable(Column(np.asarray(codes, float), is_factor=True))


def regression(*given):
    return Smoother(given, given[0].n)


def normal(k, n):
    return np.random.default_rng([k, n]).normal(size=(k, n))


def assert_spans(fit, target):
    assert_allclose(fit.residuals(target), 0, atol=1e-6 * np.abs(target).max())


def test_with_nothing_given_the_fit_is_the_mean():
    (y,) = normal(1, 30)
    for fit in Smoother([], 30), regression(number([7] * 30)):
        assert fit.rank == 1
        assert_allclose(fit.residuals(y), y - y.mean(), atol=1e-12)


@pytest.mark.parametrize("shape", [(2,), (9,), (4, 5), (5, 3), (2, 3, 4), (2, 2, 2, 2, 2)])
@pytest.mark.parametrize("kind", [number, label])
def test_with_few_values_the_fit_is_the_mean_of_each_cell(shape, kind):
    rows = np.repeat(list(np.ndindex(shape)), 6, axis=0)
    (y,) = normal(1, len(rows))
    fit, cells = regression(*map(kind, rows.T)), y.reshape(-1, 6)
    assert fit.rank == len(cells)
    assert_allclose(fit.residuals(y), (cells.T - cells.mean(axis=1)).T.ravel(), atol=1e-8)


@pytest.mark.parametrize(("k", "n"), [(1, 40), (2, 200), (3, 500)])
def test_every_cubic_is_fitted_exactly(k, n):
    z = normal(k, n)
    fit = regression(*map(number, z))
    for powers in product(range(4), repeat=k):
        if sum(powers) <= 3:
            assert_spans(fit, np.prod(z.T**powers, axis=1))


def test_each_label_has_its_own_parabola():
    (z,), group = normal(1, 400), np.arange(400) % 3
    fit = regression(number(z), label(group))
    for value in range(3):
        assert_spans(fit, (group == value) * (z - value) ** 2)


def test_ranks_share_ties_and_their_products_are_fitted():
    assert_allclose(number([5, 1, 5, 9]).ranks, [[0, -0.75, 0, 0.75]])
    a, b = map(number, np.exp(normal(2, 700)))
    fit = regression(a, b)
    for i, j in (1, 1), (2, 1), (1, 3), (3, 3):
        assert_spans(fit, (a.ranks**i * b.ranks**j)[0])


def test_a_heap_of_zeros_has_a_mean_of_its_own():
    z = normal(1, 300)[0] * (np.arange(300) % 5 > 0)
    assert_spans(regression(number(z)), 1.0 * (z == 0))


def test_more_rows_buy_a_finer_curve():
    def error(n):
        z = np.linspace(0, 1, n)
        return regression(number(z)).residuals(np.sin(20 * z)).std()

    assert error(5000) < error(1500) < error(50) < error(20)


def test_repairs_find_two_jumps_and_stay_a_least_squares_fit():
    a, b, noise = normal(3, 1000)
    fit, y = regression(number(a), number(b)), (a > 0.3) - 2.0 * (b > -0.5) + noise / 100
    left = fit.repaired_residuals(y)
    assert left.std() < 0.011 < 0.1 < fit.residuals(y).std()
    assert_allclose([left @ (y - left), *fit.coordinates(left)], 0, atol=1e-7)


def test_noise_needs_no_repair():
    a, b, noise = normal(3, 300)
    fit = regression(number(a), number(b))
    assert_allclose(fit.repaired_residuals(noise), fit.residuals(noise))


def test_a_term_needs_two_rows_and_a_fit_needs_ten():
    assert regression(label(np.arange(16) % 8)).rank == 8
    assert Smoother([], 10).rank == 1
    with pytest.raises(Untestable, match="need 16 or more"):
        regression(label(np.arange(15) % 8))
    with pytest.raises(Untestable, match="need 10 or more"):
        Smoother([], 9)


def test_the_limits_are_the_stated_ones():
    require_room(1000, 250_000)
    with pytest.raises(Untestable, match="over 1,000 terms"):
        require_room(1001, 10)
    with pytest.raises(ValueError, match="limit of 250,000,000"):
        require_room(1000, 250_001)
