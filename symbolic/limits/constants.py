"""The sign of a number: a ball that excludes 0, or else an identity that makes it 0."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import prod
from typing import Any, TypeAlias

import mpmath
import sympy as sp
from flint import acb, arb, ctx, fmpq

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.terms import AGGREGATES

Ball: TypeAlias = Any
"""A `flint.acb`."""

_BITS = (64, 512, 8192)
_OPAQUE_DIGITS = (12, 20)


class ZetaDerivative(sp.Function):  # type: ignore[misc]
    """ZetaDerivative(s, a, k) is the k-th derivative of ζ(s, a) in s."""

    @classmethod
    def eval(cls, s: Expr, a: Expr, k: Expr) -> Expr | None:
        if k == 0:
            return sp.zeta(s) if a == 1 else sp.zeta(s, a)
        return sp.loggamma(a) - sp.log(2 * sp.pi) / 2 if (s, k) == (0, 1) else None

    def _sympystr(self, printer: Any) -> str:
        s, a, k = map(printer.doprint, self.args)
        return "zeta" + "'" * int(k) + (f"({s})" if a == "1" else f"({s}, {a})")

    def _eval_mpmath(self) -> tuple[Any, tuple[Expr, ...]]:
        return lambda s, a, k: mpmath.zeta(s, a, int(k)), self.args


_CONSTANTS: dict[Expr, Callable[[], Any]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
    sp.I: lambda: acb(0, 1),
}
_SAME_NAME = "exp log sin cos tan cot sec csc asin acos atan sinh cosh tanh coth asinh acosh atanh gamma zeta erf erfc"
_FUNCTIONS: dict[Expr, Callable[..., Any]] = {
    **{getattr(sp, name): getattr(acb, name) for name in _SAME_NAME.split()},
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: prod(factors),
    sp.Pow: pow,
    sp.Abs: abs,
    sp.re: lambda z: z.real,
    sp.im: lambda z: z.imag,
    sp.frac: lambda z: z - whole if (whole := z.real.floor()).is_exact() else arb(0.5, 0.5),
    sp.loggamma: acb.lgamma,
    sp.polygamma: lambda order, z: z.polygamma(order),
    sp.Ei: lambda z: z.real.ei() if z.imag.is_zero() else z.ei(),
    sp.factorial: lambda z: (z + 1).gamma(),
    sp.airyai: acb.airy_ai,
    sp.airybi: acb.airy_bi,
    sp.besselj: lambda order, z: z.bessel_j(order),
    sp.bessely: lambda order, z: z.bessel_y(order),
    sp.besseli: lambda order, z: z.bessel_i(order),
    sp.besselk: lambda order, z: z.bessel_k(order),
    sp.lowergamma: lambda s, z: z.gamma_lower(s),
    sp.uppergamma: lambda s, z: z.gamma_upper(s),
    sp.expint: lambda s, z: z.expint(s),
    sp.Si: acb.si,
    sp.Ci: acb.ci,
}


def ball(expr: Expr, point: Mapping[Expr, Ball]) -> Ball:
    """An enclosure at the working precision, with a ball for each symbol."""
    if expr in point:
        return point[expr]
    if expr.is_Rational:
        return acb(fmpq(int(expr.p), int(expr.q)))
    if expr in _CONSTANTS:
        return acb(_CONSTANTS[expr]())
    if expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp <= 16:
        return prod([ball(expr.base, point)] * int(expr.exp))
    if expr.func in _FUNCTIONS:
        return acb(_FUNCTIONS[expr.func](*(ball(arg, point) for arg in expr.args)))
    if expr.free_symbols:
        raise Unsupported(f"{expr} cannot be enclosed")
    digits = _OPAQUE_DIGITS if expr.has(*AGGREGATES) else (ctx.dps + 5, ctx.dps + 15)
    return _estimate(expr, *(min(d, 60 + 10 * i) for i, d in enumerate(digits)))


@lru_cache(maxsize=1024)
def _estimate(expr: Expr, low: int, high: int) -> Ball:
    """For what FLINT lacks: two precisions that agree, and a radius far wider than their difference."""
    try:
        rough, fine = (expr.evalf(digits) for digits in (low, high))
    except (ArithmeticError, ValueError, TypeError, NotImplementedError) as error:
        raise Unsupported(f"the constant {expr} cannot be evaluated") from error
    parts, slack = fine.as_real_imag(), sp.Rational(1, 10 ** (low - 4))
    if not all(p.is_Float or p == 0 for p in (*parts, *rough.as_real_imag())) or abs(rough - fine) >= slack * abs(fine):
        raise Unsupported(f"the constant {expr} cannot be evaluated")
    with ctx.workdps(high):
        return acb(*(arb(str(part)) for part in parts)) * arb(1, float(slack))


def is_estimated(expr: Expr) -> bool:
    """Whether the sign or the size of `expr` may rest on a constant that no ball encloses."""
    if isinstance(expr, AGGREGATES):
        return not expr.function.is_positive
    if not expr.args:
        return False
    if isinstance(expr, sp.exp) and expr.has(*AGGREGATES):  # a constant in the exponent is only a positive factor
        return any(is_estimated(term) for term in sp.Add.make_args(expr.exp) if term.free_symbols)
    if expr.is_Add and expr.has(*AGGREGATES):  # the same sums in every term are a common factor
        shared = {term.as_independent(*AGGREGATES, as_Add=False)[1] for term in expr.args}
        return len(shared) > 1 or any(map(is_estimated, expr.args))
    if expr.has(*AGGREGATES) and not (expr.is_Mul or (expr.is_Pow and not expr.exp.has(*AGGREGATES))):
        return True
    return (not expr.free_symbols and expr.func not in _FUNCTIONS) or any(map(is_estimated, expr.args))


def prime_logs(expr: Expr) -> Expr:
    """`expr` with the logarithms of numbers split into those of primes and other factors."""
    return expr.xreplace({log: _split_log(log.args[0]) for log in expr.atoms(sp.log) if log.is_number})


def _split_log(number: Expr) -> Expr:
    if number.is_Rational and number > 0 and max(number.p, number.q) < 10**30:
        return sp.Add(*(k * sp.log(p) for p, k in sp.factorrat(number, limit=1000).items()))
    if number.is_Mul and all(_is_positive(factor) for factor in number.args):
        return sp.Add(*map(_split_log, number.args))
    if number.is_Pow and _is_positive(number.base) and number.exp.is_Rational:
        return number.exp * _split_log(number.base)
    return sp.log(number)


def _is_positive(number: Expr) -> bool:
    value = ball(number, {})
    return bool(value.imag.is_zero() and value.real > 0)


def is_zero(expr: Expr) -> bool:
    """Whether algebra shows that `expr` is 0. False means only that it does not."""
    if expr == 0:
        return True
    plain = prime_logs(expr.xreplace({sp.GoldenRatio: (1 + sp.sqrt(5)) / 2}))
    if plain.has(sp.gamma, sp.polygamma):
        plain = sp.expand_func(plain)
    return bool(sp.expand(sp.expand(plain).as_numer_denom()[0]) == 0)


@lru_cache(maxsize=8192)
def number_sign(number: Expr) -> int:
    """−1, 0 or 1. Raises Unsupported for a number that is not real, or that cannot be told from 0."""
    if number.is_Rational:
        return int(number.p > 0) - int(number.p < 0)
    if number.has(sp.nan, sp.zoo) or number.is_infinite:
        raise Unsupported("a constant is not finite")
    for bits in _BITS:
        with ctx.workprec(bits):
            value = ball(number, {})
        if not value.imag.contains(0):
            raise Unsupported(f"{number} is not real")
        if value.real > 0 or value.real < 0:
            return 1 if value.real > 0 else -1
        if bits == _BITS[0] and is_zero(number):
            return 0
    # The balls have shown that the number is tiny, so that these rewritings only have to confirm a zero.
    if value.is_finite() and not number.has(*AGGREGATES):
        rewritings = (sp.gammasimp, sp.sqrtdenest, lambda e: e.rewrite(sp.exp), sp.simplify)
        if any(is_zero(rewrite(number)) for rewrite in rewritings) or _is_algebraic_zero(number):
            return 0
    raise Unsupported(f"{number} cannot be told from 0")


def _is_algebraic_zero(number: Expr) -> bool:
    return bool(number.is_algebraic and sp.minimal_polynomial(number, sp.Dummy()).is_Symbol)
