"""The risk under i.i.d. teachers (Corollary 4), from Theorem 3, for symbolic T."""

from collections.abc import Callable
from functools import cache

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, lowest_terms
from bigtheta.symbolic.algebra.sums import closed_sum, summed
from bigtheta.symbolic.continual.symbols import S, T, W, vz
from bigtheta.symbolic.derivation import Derivation, Named, Step

a, b, c = sp.symbols("a b c", positive=True)
"""The coefficients as free symbols: nothing here uses their values, so it holds at finite n and d too."""

Gram = Callable[[Expr, Expr], Expr]
"""(i, j) ↦ E⟨w_i*, w_j*⟩, where w_0* is the starting point."""

_i, _j = sp.symbols("i j", positive=True, integer=True)
_TERMS = ("var", "int", "corr")
_CONTRACTIONS = {a: sp.Interval.open(0, 1), b: sp.Interval.open(0, 1)}


def iid_gram(i: Expr, j: Expr) -> Expr:
    """I.i.d. teachers with ‖mean‖² = W and total variance S, and a start at zero."""
    return (1 - sp.KroneckerDelta(i, 0)) * (1 - sp.KroneckerDelta(j, 0)) * (W + S * sp.KroneckerDelta(i, j))


def theorem3(gram: Gram, tasks: Expr) -> Expr:
    """Theorem 3's risk, with its sums left standing."""
    variability = sp.Sum(gram(tasks, tasks) - 2 * gram(tasks, _i) + gram(_i, _i), (_i, 1, tasks)) / tasks
    lead = _with_step(gram, tasks, _i) - sp.Sum(_with_step(gram, _j, _i), (_j, 1, tasks)) / tasks
    interaction = 2 * sp.Sum(b ** (tasks - _i + 1) * lead, (_i, 1, tasks))
    correlations = sp.Sum(_memory(_i, _j, tasks) * _steps(gram, _i, _j), (_i, 1, tasks), (_j, 1, tasks))
    return vz * c * (1 - a**tasks) / (1 - a) + variability + interaction + correlations


def recursion(gram: Gram, tasks: int, target: Expr) -> Expr:
    """E‖w_T − w_target*‖² straight from Scheme 1, as a witness of Theorem 3.

    The error e = w − w_t* obeys e ← P e + noise, with E[P] = b and E[P²] = a, and P independent of the past.
    """
    mean, square = {sp.S.Zero: sp.S.One}, gram(sp.S.Zero, sp.S.Zero)

    def against(k: Expr) -> Expr:
        return sum(weight * gram(j, k) for j, weight in mean.items())

    for t in map(sp.Integer, range(1, tasks + 1)):
        overlap = against(t) - gram(t, t)
        square = gram(t, t) + 2 * b * overlap + a * (square - 2 * overlap - gram(t, t)) + vz * c
        mean = {j: b * weight for j, weight in mean.items()} | {t: 1 - b}
    return square - 2 * against(target) + gram(target, target)


@cache
def iid_risk() -> Derivation:
    """E[G_T] as `risk`, its limit as T → ∞ as `limit`, and the limit of E‖w_T − w*‖² as `distance`."""
    k, gap = sp.symbols("k g", nonnegative=True, integer=True)
    one, i = sp.S.One, k + 2
    diagonal, neighbour = _steps(iid_gram, i, i), _steps(iid_gram, i - 1, i)
    variability = (T - 1) * (iid_gram(i, i) - 2 * iid_gram(i, one) + iid_gram(one, one)) / T
    # w_T* meets only the last step, and the mean teacher only the first, since the steps telescope.
    last = _with_step(iid_gram, i, i)
    first = _with_step(iid_gram, i, one) - (_with_step(iid_gram, one, one) + (T - 1) * _with_step(iid_gram, i, one)) / T
    interaction = 2 * (b * last + b**T * first)
    band = a ** (T - _i + 1) * (diagonal + 2 * b * neighbour)
    correlations = a**T * _steps(iid_gram, one, one) + closed_sum(band, _i, 2, T)
    total = vz * c * (1 - a**T) / (1 - a) + variability + interaction + correlations

    A, B, e = sp.symbols("A B e")
    linear = total.subs({a ** (T - 1): A / a, a**T: A, b**T: B}).subs(T, 1 / e)
    limit = sp.factor(linear.subs({A: 0, B: 0}).expand().subs(e, 0))
    transient = sp.collect(sp.factor(linear.diff(A)), W) * a**T
    seen = sp.factor(lowest_terms(linear.subs(A, 0) - limit).subs({B: b**T, e: 1 / T}))
    risk = limit + transient + seen

    def product(first: str, second: str, value: Expr) -> Expr:
        return Named(rf"\mathbb{{E}}\langle \delta_{{{first}}}, \delta_{{{second}}}\rangle", value)

    terms = [
        Named(f"G_{{\\mathrm{{{name}}}}}", x)
        for name, x in zip(_TERMS, (variability, interaction, correlations), strict=True)
    ]
    distance = Named(r"r_{\infty}", limit - S)
    mean_risk = Named(r"\mathbb{E}[G_{T}]", risk)
    steps = (
        Step(
            "Two steps that share no teacher are uncorrelated.", product("i", "j", _steps(iid_gram, i, i + gap + 2)), 0
        ),
        Step("A step after the first has the variance of two teachers.", product("i", "i", diagonal), 2 * S),
        Step("Neighbouring steps share one teacher, with opposite signs.", product("i-1", "i", neighbour), -S),
        Step("The first step leaves from zero.", product("1", "1", _steps(iid_gram, one, one)), W + S),
        Step(
            "So the double sum of Theorem 3 keeps its diagonal and the band beside it: a geometric sum.",
            terms[2],
            a**T * (W + S) + 2 * S * (1 - b) * (a - a**T) / (1 - a),
            _CONTRACTIONS,
            via=(a**T * (W + S) + sp.Sum(sp.factor_terms(band), (_i, 2, T)),),
        ),
        Step("Each earlier teacher is at a mean squared distance 2S from the last.", terms[0], 2 * S * (T - 1) / T),
        Step(
            "In the interaction the last teacher meets only the last step. The average teacher meets only the first, "
            "as it has the same inner product with every teacher.",
            terms[1],
            -2 * b * S + 2 * S * b**T / T,
        ),
        Step(
            "Add the label noise and these three. As T → ∞ the sum tends to S and this remainder.",
            distance,
            (vz * c + S * (1 - 2 * b + a)) / (1 - a),
        ),
        Step(
            "With it, the sum sorts itself by how its terms depend on T.",
            mean_risk,
            S + distance + (W - distance) * a**T + 2 * S * (b**T - 1) / T,
            _CONTRACTIONS,
            via=(vz * c * (1 - a**T) / (1 - a) + sp.Add(*terms),),
        ),
        *(
            Step(
                f"Theorem 3 written out for T = {t} agrees.",
                Named(rf"G_{{{t}}}^{{\mathrm{{thm}}}}", summed(theorem3(iid_gram, t))),
                Named(rf"\mathbb{{E}}[G_{{{t}}}]", risk.subs(T, t)),
            )
            for t in map(sp.Integer, (1, 2, 3))
        ),
        Step(
            "In mean square, a teacher that is long forgotten is S further from w_T than the mean teacher is. So r_∞ "
            "must be the fixed point of the recursion for E‖w_t − w*‖², and it is.",
            distance,
            a * distance + (1 - 2 * b + a) * S + vz * c,
        ),
    )
    setting = (
        "Theorem 3 writes the risk as label noise plus three terms in the steps δ_i = w_{i−1}* − w_i* between "
        "teachers: their variability, an interaction, and a double sum of correlations. We take the mean of each."
    )
    results = {"risk": risk, "limit": limit, "distance": limit - S}
    return Derivation("The risk under i.i.d. teachers", steps, results, setting)


def _with_step(gram: Gram, k: Expr, i: Expr) -> Expr:
    """E⟨w_k*, w_{i−1}* − w_i*⟩."""
    return gram(k, i - 1) - gram(k, i)


def _steps(gram: Gram, i: Expr, j: Expr) -> Expr:
    """E⟨w_{i−1}* − w_i*, w_{j−1}* − w_j*⟩."""
    return _with_step(gram, i - 1, j) - _with_step(gram, i, j)


def _memory(i: Expr, j: Expr, tasks: Expr) -> Expr:
    return a ** (tasks - sp.Max(i, j) + 1) * b ** abs(i - j)
