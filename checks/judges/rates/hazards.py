"""What in a formula could mislead a judgement from values, and so calls for more of them, more digits, or none."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import sympy as sp

from bigtheta.checks.evaluation import accurate, budget
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_CIRCULAR = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.sinc)
_AIRY = (sp.airyai, sp.airybi, sp.airyaiprime, sp.airybiprime)
_WAVES = (*_CIRCULAR, *_AIRY, sp.besselj, sp.bessely, sp.Si, sp.Ci, sp.fresnels, sp.fresnelc)
_GAMMAS = (sp.gamma, sp.factorial, sp.loggamma, sp.polygamma, sp.harmonic, sp.zeta, sp.binomial, sp.beta)
_ACCUMULATIONS = (sp.Sum, sp.Product, sp.Integral)
_JUMPS = (sp.floor, sp.ceiling, sp.frac, sp.sign)


@dataclass(frozen=True)
class Hazards:
    digits: float
    """Of the longest number. A small coefficient or exponent can put a crossover far out."""
    figures: float
    """The same, without trailing zeros: a constant this long may be off in its last place only."""
    periodic: bool
    """It may oscillate in the variable itself, or depend on its parity, which a far ladder cannot sample."""
    lattice: bool
    """It has a sum whose terms move with the variable, and may peak as they pass each whole number."""
    unruly: str
    """Why no sample of values can be trusted, if so."""
    continuous: bool
    nested_logs: bool
    ripple_bits: float
    """A sum over a geometric spectrum can oscillate for ever, in about this bit."""

    @classmethod
    def of(cls, expr: Expr, x: Expr) -> "Hazards":
        terms = [number for r in expr.atoms(sp.Rational) for number in (abs(r.p), r.q) if number] or [1]
        exponents = [abs(float(e.exp)) / math.log(10) for e in expr.atoms(sp.exp) if e.exp.is_Rational]
        bare = expr.replace(lambda e: isinstance(e, sp.Sum | sp.Product), _without_rounded_limits)
        phases = [f.args[-1] for f in bare.atoms(*_WAVES, *_JUMPS) if f.free_symbols]
        phases += [power.exp for power in expr.atoms(sp.Pow) if power.base.is_negative and power.exp.free_symbols]
        phases += [e.exp for e in expr.atoms(sp.exp) if e.exp.has(sp.I)]
        unruly = ""
        if any(_log_depth(phase) > 1 for phase in phases):
            unruly = "it may oscillate too slowly for any range to show"
        elif _has_poles(expr, x):
            unruly = "it may have poles between the values examined"
        return cls(
            digits=max([math.log10(max(terms)), *exponents]),
            figures=max(len(str(number).rstrip("0")) for number in terms),
            periodic=any(phase.replace(sp.log, lambda _: sp.pi).free_symbols for phase in phases) or expr.has(sp.I),
            lattice=any(node.function.has(x) for node in expr.atoms(sp.Sum, sp.Product)),
            unruly=unruly,
            continuous=not (x.is_integer or expr.has(*_JUMPS)),
            nested_logs=_log_depth(expr) > 1,
            ripple_bits=max((_ripple_bits(node, x) for node in expr.atoms(*_ACCUMULATIONS)), default=0),
        )


def _without_rounded_limits(node: Expr) -> Expr:
    return node.function * sp.Add(*(index for index, _, _ in node.limits))


def _log_depth(expr: Expr) -> int:
    inner = max(map(_log_depth, expr.args), default=0)
    return inner + int(isinstance(expr, sp.log) and bool(expr.free_symbols))


def _has_poles(expr: Expr, x: Expr) -> bool:
    """Whether tan x, 1/sin x, Γ(−x) or the like occurs outside sums and integrals."""
    outside = expr.replace(lambda e: isinstance(e, _ACCUMULATIONS), lambda _: sp.Dummy())
    divisors = [power.base for power in outside.atoms(sp.Pow) if not power.exp.is_positive]
    divisors += [log.args[0] for log in outside.atoms(sp.log)] + list(outside.atoms(sp.tan, sp.cot, sp.sec, sp.csc))
    waves = [wave for divisor in divisors for wave in divisor.atoms(*_WAVES, sp.frac) if wave.has(x)]
    arguments = [argument for f in outside.atoms(*_GAMMAS) for argument in f.args if argument.has(x)]
    return any(map(_turns, waves)) or any(map(_falls, arguments))


def _turns(wave: Expr) -> bool:
    if isinstance(wave, _AIRY):
        return not wave.args[0].is_positive
    return not (isinstance(wave, sp.besselj | sp.bessely) and (wave.args[0] - wave.args[1]).is_nonnegative)


def _falls(argument: Expr) -> bool:
    """Whether it is far below 0 at one end of the variable's range."""
    for size in (sp.Integer(10) ** 30, sp.Integer(10) ** -30):
        with suppress(Unsupported), budget(10_000):
            if accurate(argument, dict.fromkeys(argument.free_symbols, size)) < -3:
                return True
    return False


def _ripple_bits(node: Expr, x: Expr) -> float:
    """With q^k beside x, the poles of the Mellin transform lie 2π/log q apart, and it decays as exp(−π Im s).

    A wave in log k, or a peak that moves between the whole numbers, can leave a ripple of any smallness.
    """
    term, indices = node.function, node.variables
    if not term.has(x):
        return 0
    if any(log.has(*indices) for wave in term.atoms(*_WAVES) for log in wave.atoms(sp.log)):
        return math.inf
    if isinstance(node, sp.Integral):
        return 0
    slopes = {(k, shifted): shifted.diff(k) for k, shifted in product(indices, term.atoms(sp.Add))}
    roots = [(k - shifted / slope).expand() for (k, shifted), slope in slopes.items() if slope.is_number and slope != 0]
    for root in (root for root in roots if root.has(x) and not (root.is_integer or root.is_negative)):
        if not any((root - high).is_nonnegative for *_, high in node.limits):
            return math.inf
    mixed = [factor for factor in sp.Mul.make_args(term) if factor.has(x)]
    inner = [power for factor in mixed for part in factor.args for power in part.atoms(sp.Pow, sp.exp)]
    paces = [sp.log(abs(b)) * e.diff(k) for b, e in (power.as_base_exp() for power in inner) for k in indices]
    rates = [abs(float(pace)) for pace in paces if pace.is_number and pace.is_real and pace != 0]
    return max((2 * math.pi**2 / math.log(2) / rate for rate in rates), default=0)
