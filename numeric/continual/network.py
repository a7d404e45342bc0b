"""The network of Section 5.3 (ReLU units, one sigmoid output), trained continually on JAX's CPU build.

A task minimises ‖f(θ) − y‖² + λd ‖θ − θ_{t−1}‖² over all weights θ, as Scheme 1 does. The paper names no optimiser.
A fixed budget of gradient steps would regularise by itself and hide λ, so we take Gauss-Newton steps: with the
Jacobian J at θ_{t−1} + δ, the next change is

    δ' = Jᵀ (JJᵀ + λd)⁻¹ (y − f + Jδ).

This is Scheme 1 for the linearised network. Its fixed points are the objective's stationary points, and it has no
learning rate to become unstable under a strong λ. It is cheap, because the first layer stays W_0 + XᵀA, and because
that layer's part of JJᵀ is XXᵀ times, entry by entry, the Gram matrix of the slopes ∂f/∂(XW). So J is never formed.

Importing this module needs the extra `network`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.linalg import cho_factor, cho_solve

from bigtheta.numeric.continual.arguments import Floats
from bigtheta.numeric.continual.flipped import Sample, Teacher, perturbed

SHARES = (1, 1 / 2, 1 / 4, 1 / 16, 0)
"""A step goes the best of these shares of the way to δ', so that the objective never rises."""


class Weights(NamedTuple):
    """Each layer's last row is its bias."""

    W: Floats
    v: Floats


class _State(NamedTuple):
    """Weights W_0 + XᵀA and v, with the units' inputs H = XW. A change of the weights has the same form."""

    A: jax.Array
    H: jax.Array
    v: jax.Array


def initial(d: int, width: int, rng: np.random.Generator) -> Weights:
    """Uniform within ±1/√(a layer's inputs), as is usual."""
    return Weights(rng.uniform(-1, 1, (d + 1, width)) / d**0.5, rng.uniform(-1, 1, width + 1) / width**0.5)


def outputs(weights: Weights, images: Floats) -> Floats:
    return np.asarray(_head(_single(_with_ones(images) @ weights.W), _single(weights.v)), dtype=np.float64)


def train(
    start: Weights, images: Floats, labels: Iterable[Floats], lams: Floats, horizons: Sequence[int], *, steps: int
) -> Iterator[list[Weights]]:
    """The weights for each λ, at each of the increasing horizons. All strengths train together, in float32."""
    X = _with_ones(images)
    K, H, penalties = _single(X @ X.T), _single(X @ start.W), _single(lams * images.shape[1])
    state = _State(*(jnp.stack([part] * len(lams)) for part in (jnp.zeros_like(H), H, _single(start.v))))
    for t, y in zip(range(1, horizons[-1] + 1), labels, strict=False):
        state = _tasks(state, penalties, K, _single(y), steps)
        state.v.block_until_ready()  # or tasks would queue up in memory
        if t in horizons:
            pairs = zip(np.asarray(state.A), np.asarray(state.v, dtype=np.float64), strict=True)
            yield [Weights(start.W + X.T @ A, v) for A, v in pairs]


def network_teachers(sample: Sample, start: Weights, *, lam: float, spread: float, steps: int) -> Teacher:
    """Teachers around a global network: one task, of strength `lam`, on the true classes of all the images."""
    ((centre,),) = train(start, sample.images, [sample.classes], np.array([lam]), [1], steps=steps)

    def draw(rng: np.random.Generator) -> Floats:
        teacher = Weights(*(perturbed(layer, spread, rng) for layer in centre))
        return (outputs(teacher, sample.images[: sample.n]) > 0.5).astype(float)

    return draw


def _head(H: jax.Array, v: jax.Array) -> jax.Array:
    return jax.nn.sigmoid(jax.nn.relu(H) @ v[:-1] + v[-1])


def _task(state: _State, penalty: jax.Array, K: jax.Array, y: jax.Array, steps: int) -> _State:
    each_image = jax.vmap(jax.value_and_grad(_head, argnums=(0, 1)), in_axes=(0, None))

    def objective(change: _State) -> jax.Array:
        miss = _head(state.H + change.H, state.v + change.v) - y
        return miss @ miss + penalty * (jnp.sum(change.A * change.H) + change.v @ change.v)  # ‖XᵀA‖² = ⟨A, XXᵀA⟩

    def step(change: _State, _: None) -> tuple[_State, None]:
        f, (by_H, by_v) = each_image(state.H + change.H, state.v + change.v)
        gram = K * (by_H @ by_H.T) + by_v @ by_v.T + penalty * jnp.eye(len(y))
        target = y - f + jnp.sum(by_H * change.H, axis=1) + by_v @ change.v
        dual = cho_solve(cho_factor(gram, lower=True), target)
        A = dual[:, None] * by_H
        aim = _State(A, K @ A, dual @ by_v)

        def towards(share: jax.Array) -> _State:
            return _State(*(old + share * (new - old) for old, new in zip(change, aim, strict=True)))

        shares = jnp.array(SHARES)
        return towards(shares[jnp.argmin(jax.lax.map(lambda share: objective(towards(share)), shares))]), None

    change, _ = jax.lax.scan(step, _State(*map(jnp.zeros_like, state)), length=steps)
    return _State(*map(jnp.add, state, change))


@partial(jax.jit, static_argnames="steps")
def _tasks(states: _State, penalties: jax.Array, K: jax.Array, y: jax.Array, steps: int) -> _State:
    """One task for every λ. They are mapped in turn, so that one λ's arrays stay in the cache."""
    after: _State = jax.lax.map(lambda pair: _task(pair[0], pair[1], K, y, steps), (states, penalties))
    return after


def _with_ones(images: Floats) -> Floats:
    return np.column_stack([images, np.ones(len(images))])


def _single(array: Floats) -> jax.Array:
    return jnp.asarray(array, dtype=jnp.float32, device=jax.devices("cpu")[0])
