"""Equal forms of an expression that neither cancel nor overflow."""

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations

import sympy as sp

from bigtheta.checks.evaluation.nodes import Agm, Either, Exp, Expm1, Log1p, LogGamma, LogRising, ZetaPastOne
from bigtheta.symbolic.algebra.ratio import Expr

ACCUMULATIONS = (sp.Sum, sp.Product, sp.Integral)
ROUNDINGS = (sp.floor, sp.ceiling, sp.frac)
GAMMAS: dict[Expr, Callable[..., list[tuple[Expr, int]]]] = {
    sp.gamma: lambda x: [(x, 1)],
    sp.factorial: lambda n: [(n + 1, 1)],
    sp.binomial: lambda n, k: [(n + 1, 1), (n - k + 1, -1), (k + 1, -1)],
    sp.beta: lambda a, b: [(a + b, -1), (a, 1), (b, 1)],
    sp.RisingFactorial: lambda x, n: [(x + n, 1), (x, -1)],
    sp.FallingFactorial: lambda x, n: [(x + 1, 1), (x - n + 1, -1)],
    sp.catalan: lambda n: [(2 * n + 1, 1), (n + 1, -1), (n + 2, -1)],
}
"""Each as the arguments of gamma functions, and their powers."""
_LESS_ONE = {
    sp.exp: Expm1,
    sp.cos: lambda x: -2 * sp.sin(x / 2) ** 2,
    sp.cosh: lambda x: 2 * sp.sinh(x / 2) ** 2,
    sp.tanh: lambda x: -Exp(-x) * sp.sech(x),
    sp.coth: lambda x: Exp(-x) * sp.csch(x),
    sp.erf: lambda x: -sp.erfc(x),
    sp.zeta: lambda s: sp.zeta(s, 2, evaluate=False),
}
_NEAR_ONE = {
    sp.elliptic_k: lambda gap: sp.pi / (2 * Agm(sp.sqrt(-gap))),
    sp.erfinv: lambda gap: sp.erfcinv(-gap),
    sp.zeta: ZetaPastOne,
    sp.acos: lambda gap: 2 * sp.asin(sp.sqrt(-gap / 2)),
    sp.acosh: lambda gap: 2 * sp.asinh(sp.sqrt(gap / 2)),
    sp.atanh: lambda gap: sp.log(-2 / gap - 1) / 2,
}
"""Functions at 1 + gap."""
_RECIPROCALS = {sp.cosh: sp.sech, sp.sinh: sp.csch}


@lru_cache(maxsize=4096)
def stable(expr: Expr) -> Expr:
    """The same number through log1p, expm1 and log Γ. What is summed or integrated is left for later."""
    if not expr.args or isinstance(expr, (*ACCUMULATIONS, *ROUNDINGS)) or not expr.free_symbols:
        return expr
    if expr.is_Add:
        return _sum(expr)
    if isinstance(expr, sp.log):
        return _logarithm(expr.args[0])
    plain = rebuilt(expr, [stable(argument) for argument in expr.args])
    if expr.func in _NEAR_ONE and len(expr.args) == 1 and (gap := _less_one(expr.args[0])) is not None:
        return Either(_NEAR_ONE[expr.func](gap), plain)
    if expr.is_Pow and expr.exp.is_number and expr.exp.is_negative and (small := _reciprocal(expr.base)) is not None:
        return Either(plain, small**-expr.exp)
    return _product(expr, plain) if expr.is_Mul or expr.is_Pow or expr.func in GAMMAS else plain


def rebuilt(expr: Expr, arguments: list[Expr]) -> Expr:
    """The node with other arguments. Functions are not evaluated: sympy would ask slow questions, or expand them."""
    if tuple(arguments) == expr.args:
        return expr
    if expr.is_Add or expr.is_Mul or not isinstance(expr, sp.Function | sp.Pow | sp.Min | sp.Max):
        return expr.func(*arguments)
    return expr.func(*arguments, evaluate=False)


def _reciprocal(expr: Expr) -> Expr | None:
    """1/expr in a form that underflows where an exponential term of expr overflows."""
    for term in sp.Add.make_args(expr):
        factors = [factor.as_base_exp() for factor in sp.Mul.make_args(term)]
        if any(b.func in _RECIPROCALS or not (by.is_number or by.could_extract_minus_sign()) for b, by in factors):
            inverse = [_RECIPROCALS[b.func](*b.args) ** by if b.func in _RECIPROCALS else b**-by for b, by in factors]
            small = stable(sp.Mul(*inverse))
            return small / (1 + small * stable(expr - term))
    return None


def _sum(expr: Expr) -> Expr:
    constant, terms = expr.as_coeff_add()
    for i, term in enumerate(terms):
        factor, rest = term.as_coeff_Mul()
        if factor == -constant and (small := _less_one(rest)) is not None:
            return sp.Add(factor * small, *map(stable, terms[:i] + terms[i + 1 :]))
    return sp.Add(*map(stable, expr.args))


def _less_one(expr: Expr) -> Expr | None:
    """expr − 1, if it has a form that is accurate where it is small."""
    if expr.func in _LESS_ONE and len(expr.args) == 1:
        return _LESS_ONE[expr.func](stable(expr.args[0]))
    if expr.is_Add:
        constant, rest = expr.as_coeff_Add()
        return stable(rest) if constant == 1 else None
    if expr.is_Pow and (not expr.exp.is_number or _less_one(expr.base) is not None):
        return Either(Expm1(stable(expr.exp) * _logarithm(expr.base)), stable(expr) - 1)
    if expr.is_Mul:
        above, below = sp.fraction(expr)
        if (above.is_Add or below.is_Add) and set(sp.Add.make_args(above)) & set(sp.Add.make_args(below)):
            return stable((above - below) / below)
    return None


def _logarithm(expr: Expr) -> Expr:
    plain = sp.log(stable(expr), evaluate=False)
    if isinstance(expr, sp.exp):
        return stable(expr.exp)
    if expr.is_Mul or expr.is_Pow or expr.func in GAMMAS:
        logarithms, rest = _in_logarithms(expr)
        if logarithms:
            return Either(sp.Add(*logarithms, _logarithm(sp.Mul(*rest)) if rest else 0), plain)
    small = _less_one(expr)
    return plain if small is None else Either(Log1p(small), plain)


def _product(expr: Expr, plain: Expr) -> Expr:
    logarithms, rest = _in_logarithms(expr)
    delicate = any(term.has(Log1p, LogRising) for term in logarithms)
    if len(logarithms) < 2 and not (delicate and not expr.is_Mul) and not any(t.has(LogRising) for t in logarithms):
        return plain
    return Either(sp.Mul(Exp(sp.Add(*logarithms)), *map(stable, rest)), plain)


def _in_logarithms(expr: Expr) -> tuple[list[Expr], list[Expr]]:
    """The logarithms of the factors that grow exponentially, and the other factors."""
    logarithms, rest, gammas = [], [], []
    for factor in sp.Mul.make_args(expr):
        base, by = factor.as_base_exp()
        if base.func in GAMMAS:
            gammas += [(x, sign * by) for x, sign in GAMMAS[base.func](*base.args)]
        elif base is sp.E:
            logarithms.append(stable(by))
        elif by.is_number or (base.is_number and not base.is_positive):
            rest.append(factor)
        else:
            logarithms.append(stable(by) * _logarithm(base))
    while pairs := [(a, b) for a, b in permutations(gammas, 2) if a[1] == -b[1] and _near(a[0], b[0])]:
        a, b = min(pairs, key=lambda pair: len((pair[0][0] - pair[1][0]).free_symbols))
        gammas.remove(a)
        gammas.remove(b)
        logarithms.append(stable(a[1]) * LogRising(stable(b[0]), stable(a[0] - b[0])))
    return [*logarithms, *(stable(by) * LogGamma(stable(x)) for x, by in gammas)], rest


def _near(a: Expr, b: Expr) -> bool:
    """Whether they share a term that may be large."""
    return any(term.free_symbols for term in set(sp.Add.make_args(a)) & set(sp.Add.make_args(b)))
