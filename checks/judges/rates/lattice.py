"""How a sum can feel that its index is a whole number: by a ripple too small to see, or by a rare resonance."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import sympy as sp

from bigtheta.checks.domain import Point
from bigtheta.checks.evaluation import Ball, accurate, budget
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_HYPERBOLIC = (sp.sinh, sp.cosh, sp.tanh, sp.coth, sp.sech, sp.csch)


def ripple_bits(node: Expr, x: Expr) -> float:
    """With q^k beside x, the poles of the Mellin transform lie 2π/log q apart, and it decays as exp(−π Im s).

    A wave in log k, or a peak that moves between the whole numbers, can leave a ripple of any smallness. The sum of an
    even term, such as exp(−k²/c), is within exp(−π²c) of its integral.
    """
    term, indices = node.function, node.variables
    if not term.has(x):
        even = isinstance(node, sp.Sum) and term.xreplace({k: -k for k in indices}) == term
        wide = [float(max(abs(r), 1 / abs(r))) for r in term.atoms(sp.Rational) if r != 0]
        return 15 * max(wide, default=1) if even and term.atoms(sp.Add, sp.Function) else 0
    if any(log.has(*indices) for wave in term.atoms(sp.sin, sp.cos) for log in wave.atoms(sp.log)):
        return math.inf
    if isinstance(node, sp.Integral):
        return 0
    if any(_has_moving_peak(term, k, high, x) for k, _, high in node.limits):
        return math.inf
    mixed = [factor.rewrite(_HYPERBOLIC, sp.exp) for factor in sp.Mul.make_args(term) if factor.has(x)]
    inner = [power for factor in mixed for part in factor.args for power in part.atoms(sp.Pow, sp.exp)]
    paces = [sp.log(abs(b)) * e.diff(k) for b, e in (power.as_base_exp() for power in inner) for k in indices]
    rates = [abs(float(pace)) for pace in paces if pace.is_number and pace.is_real and pace != 0]
    return max((2 * math.pi**2 / math.log(2) / rate for rate in rates), default=0)


def _has_moving_peak(term: Expr, k: Expr, high: Expr, x: Expr) -> bool:
    """One of fixed width: at the zero of a linear part, or of a Gaussian that x tilts, as in x^k·exp(−k²)."""
    roots = (root for line in term.atoms(sp.Add) if (root := _root(line, k)) is not None and root.has(x))
    if any(not (root.is_integer or root.is_negative or (root - high).is_nonnegative) for root in roots):
        return True
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(term))
    slope = sp.Add(*(e.diff(k) * sp.log(b) for b, e in powers if not b.has(k)))
    return bool(slope.has(x) and slope.has(k) and not slope.diff(k).has(x))


def _root(line: Expr, k: Expr) -> Expr | None:
    slope = line.diff(k)
    return (k - line / slope).expand() if slope.is_number and slope != 0 else None


def resonates(node: Expr, x: Expr, to: Expr) -> bool:
    """Whether rare values of x may stand out, as 2πm does in Σ cos(kx) and 2^m in Σ 1/(1 + |2^k − x|)."""
    far = {x: sp.Integer(10**6 + 3) ** (1 if to == sp.oo else -1)}
    for (k, low, high), wave in product(node.limits, node.function.atoms(sp.sin, sp.cos)):
        speed = wave.args[0].diff(k)
        if speed.has(x) and (high - low).has(x, sp.oo) and abs(_value(speed.subs(k, 1), far)) > 1:
            return True
    for (k, low, high), (part, parent, steep) in product(node.limits, _buried(node.function, far)):
        if part.has(k) and part.has(x) and _changes_sign(part, k, low, high, far):
            root, pole = _root(part, k), parent.is_Pow and parent.exp.is_negative
            if not (root is not None and root.is_integer) and (steep or pole or part.diff(k).has(k)):
                return True
    return False


def _buried(expr: Expr, far: Point, inside: bool = False, steep: bool = False) -> Iterator[tuple[Expr, Expr, bool]]:
    """Each sum whose zero may make a peak, with the node that holds it, and whether a large factor sharpens it."""
    if isinstance(expr, sp.Min | sp.Max | sp.Sum | sp.Product | sp.Integral):
        return
    if inside and expr.is_Mul:
        steep = steep or abs(_value(sp.Mul(*(f for f in expr.args if f.free_symbols == far.keys())), far)) > 2
    inside = inside or not (expr.is_Add or expr.is_Mul or expr.func is sp.Abs or (expr.is_Pow and expr.exp.is_positive))
    for part in expr.args:
        if inside and part.is_Add and not isinstance(expr, sp.exp):
            yield part, expr, steep
        yield from _buried(part, far, inside, steep)


def _changes_sign(part: Expr, k: Expr, low: Expr, high: Expr, far: Point) -> bool:
    ends = (end.subs(sp.oo, 10**40).subs(-sp.oo, -(10**40)).xreplace(far) for end in (low, high))
    first, last = (_value(part, far | {k: end}) for end in ends)
    return bool(first * last < 0)


def _value(expr: Expr, point: Point) -> Ball:
    """0 where there is none."""
    with suppress(Unsupported), budget(20_000):
        return accurate(expr, point)
    return 0
