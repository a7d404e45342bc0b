"""What in a formula could mislead a judgement from values, and so calls for more of them, more digits, or none."""

import math
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp

from bigtheta.checks.evaluation import accurate, budget
from bigtheta.checks.evaluation.stable import ACCUMULATIONS
from bigtheta.checks.judges.rates.lattice import resonates, ripple_bits
from bigtheta.symbolic.algebra.ratio import Expr, Unsupported

_CIRCULAR = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.sinc)
_AIRY = (sp.airyai, sp.airybi, sp.airyaiprime, sp.airybiprime)
_WAVES = (*_CIRCULAR, *_AIRY, sp.besselj, sp.bessely, sp.Si, sp.Ci, sp.fresnels, sp.fresnelc)
_GAMMAS = (sp.gamma, sp.factorial, sp.loggamma, sp.polygamma, sp.harmonic, sp.zeta, sp.binomial, sp.beta)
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
    phases: tuple[Expr, ...]
    continuous: bool
    nested_logs: bool
    ripple_bits: float
    """A sum over a geometric spectrum can oscillate for ever, in about this bit."""

    @classmethod
    def of(cls, expr: Expr, x: Expr) -> "Hazards":
        terms = [number for r in expr.atoms(sp.Rational) for number in (abs(r.p), r.q) if number] or [1]
        exponents = [float(_pace(e.exp, x)) / math.log(10) for e in expr.atoms(sp.exp)]
        bare = expr.replace(lambda e: isinstance(e, sp.Sum | sp.Product), _without_rounded_limits)
        phases = [f.args[-1] for f in bare.atoms(*_WAVES, *_JUMPS) if f.free_symbols]
        phases += [power.exp for power in expr.atoms(sp.Pow) if power.base.is_negative and power.exp.free_symbols]
        phases += [e.exp for e in expr.atoms(sp.exp) if e.exp.has(sp.I)]
        return cls(
            digits=max([math.log10(max(terms)), *exponents]),
            figures=max(len(str(number).rstrip("0")) for number in terms),
            periodic=any(phase.replace(sp.log, lambda _: sp.pi).free_symbols for phase in phases) or expr.has(sp.I),
            lattice=any(node.function.has(x) for node in expr.atoms(sp.Sum, sp.Product)),
            phases=tuple(phases),
            continuous=not (x.is_integer or expr.has(*_JUMPS)),
            nested_logs=_log_depth(expr) > 1,
            ripple_bits=max((ripple_bits(node, x) for node in expr.atoms(*ACCUMULATIONS)), default=0),
        )


def unruly(expr: Expr, x: Expr, to: Expr) -> str:
    """Why no sample of values can be trusted, if so."""
    outside = _outside(expr)
    roundings = [f for f in outside.atoms(sp.floor, sp.ceiling, sp.frac) if f.args[0].diff(x).has(x)]
    choices = outside.atoms(*_JUMPS, sp.Min, sp.Max)
    if any(_log_depth(phase) > 1 for phase in Hazards.of(expr, x).phases):
        return "it may oscillate too slowly for any range to show"
    if _has_poles(expr, x):
        return "it may have poles between the values examined"
    if len(roundings) > 1 or any(wave.has(x) for f in choices for wave in f.atoms(*_WAVES)):
        return "it may change its form in narrow windows between the values examined"
    if any(_swings_widely(power, x) for power in outside.atoms(sp.Pow, sp.exp)):
        return "an unbounded exponent oscillates, so rare values may be all that matters"
    if any(resonates(node, x, to) for node in expr.atoms(sp.Sum, sp.Product)):
        return "a sum may resonate at rare values"
    if any(_may_be_zero(node) for node in expr.atoms(sp.Add) if not node.free_symbols):
        return "a constant in it cannot be told from 0"
    return ""


def _swings_widely(power: Expr, x: Expr) -> bool:
    """As x^sin(log x) and cos(x)^x do."""
    waves = {wave: sp.Dummy() for wave in power.atoms(sp.sin, sp.cos, sp.frac) if wave.has(x)}
    base, exponent = (part.xreplace(waves) for part in power.as_base_exp())
    return bool(waves) and (exponent.has(x) or (base.has(x) and exponent.has(*waves.values())))


def _pace(exponent: Expr, x: Expr) -> Expr:
    """The largest number in a term without x: exp(−300·k) can hide a peak at k = 1 behind 130 digits."""
    terms = (term for term in sp.Add.make_args(exponent) if not term.has(x))
    return max((abs(term.as_coeff_Mul()[0]) for term in terms), default=sp.S.Zero)


def _may_be_zero(constant: Expr) -> bool:
    with suppress(Unsupported), budget(500_000):
        accurate(constant if not constant.has(sp.I) else abs(constant))
        return False
    return True


def _outside(expr: Expr) -> Expr:
    return expr.replace(lambda e: isinstance(e, ACCUMULATIONS), lambda _: sp.Dummy())


def _without_rounded_limits(node: Expr) -> Expr:
    return node.function * sp.Add(*(index for index, _, _ in node.limits))


def _log_depth(expr: Expr) -> int:
    inner = max(map(_log_depth, expr.args), default=0)
    return inner + int(isinstance(expr, sp.log) and bool(expr.free_symbols))


def _has_poles(expr: Expr, x: Expr) -> bool:
    """Whether tan x, 1/sin x, Γ(−x) or the like occurs outside sums and integrals."""
    outside = _outside(expr)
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
