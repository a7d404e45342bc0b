import numpy as np
import pytest

pytest.importorskip("jax")

from bigtheta.numeric.continual import network
from bigtheta.numeric.continual.flipped import Sample

N, D, WIDTH = 9, 5, 7
RNG = np.random.default_rng(0)
IMAGES, LABELS, START = RNG.random((N, D)), RNG.integers(2, size=(3, N)) * 1.0, network.initial(D, WIDTH, RNG)


def flat(weights):
    return np.concatenate([weights.W.ravel(), weights.v])


def literal(theta):
    """The network in double precision, from all of its weights."""
    W, v = theta[: -WIDTH - 1].reshape(D + 1, WIDTH), theta[-WIDTH - 1 :]
    return 1 / (1 + np.exp(-np.maximum(IMAGES @ W[:-1] + W[-1], 0) @ v[:-1] - v[-1]))


def jacobian(theta):
    return np.array([(literal(theta + h) - literal(theta - h)) / 2e-6 for h in 1e-6 * np.eye(len(theta))]).T


def objective(theta, before, y, lam):
    return np.sum((literal(theta) - y) ** 2) + lam * D * np.sum((theta - before) ** 2)


def trained(lams, horizons, steps):
    runs = network.train(START, IMAGES, LABELS, np.array(lams), horizons, steps=steps)
    return np.array([[flat(weights) for weights in each] for each in runs])


def test_outputs():
    np.testing.assert_allclose(network.outputs(START, IMAGES), literal(flat(START)), rtol=1e-6)


def test_a_step_is_gauss_newton_on_all_the_weights():
    lams = [0.03, 0.3, 3]
    for lam, path in zip(lams, trained(lams, [1, 2, 3], 1).swapaxes(0, 1), strict=True):
        for y, before, after in zip(LABELS, [flat(START), *path], path, strict=False):
            J = jacobian(before)
            step = np.linalg.solve(J.T @ J + lam * D * np.eye(len(before)), J.T @ (y - literal(before)))
            tried = [before + share * step for share in network.SHARES]
            np.testing.assert_allclose(after, min(tried, key=lambda new: objective(new, before, y, lam)), atol=2e-6)


def test_steps_reach_a_stationary_point():
    lams = [1, 3, 10]
    for lam, theta in zip(lams, trained(lams, [1], 10)[0], strict=True):
        pull = jacobian(theta).T @ (LABELS[0] - literal(theta))
        assert np.linalg.norm(pull - lam * D * (theta - flat(START))) < 0.01 * np.linalg.norm(pull)


def test_a_strong_lambda_is_stable_and_gives_a_gradient_step():
    lams, theta = [1e3, 1e8, 1e12], flat(START)
    pull = jacobian(theta).T @ (LABELS[0] - literal(theta))
    for lam, after in zip(lams, trained(lams, [1], 10)[0], strict=True):
        np.testing.assert_allclose(after, theta + pull / (lam * D), atol=1e-7, rtol=0)


def test_a_weak_lambda_never_raises_the_objective():
    lams, theta = [1e-6, 1e-4, 1e-2], flat(START)
    for lam, one, ten in zip(lams, trained(lams, [1], 1)[0], trained(lams, [1], 10)[0], strict=True):
        assert objective(ten, theta, LABELS[0], lam) < objective(one, theta, LABELS[0], lam)
        assert objective(one, theta, LABELS[0], lam) <= objective(theta, theta, LABELS[0], lam)


def test_the_global_teacher_learns_the_classes():
    classes = (IMAGES[:, 0] > np.median(IMAGES[:, 0])) * 1.0
    teacher = network.network_teachers(Sample(IMAGES, classes, 6), START, lam=1e-3, spread=0, steps=10)
    np.testing.assert_array_equal(teacher(np.random.default_rng(0)), classes[:6])
