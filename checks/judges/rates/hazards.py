"""What in a formula could mislead a judgement from values, and so calls for more of them, more digits, or none."""

import math
from dataclasses import dataclass

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr

_CIRCULAR = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.sinc)
_AIRY = (sp.airyai, sp.airybi, sp.airyaiprime, sp.airybiprime)
_WAVES = (*_CIRCULAR, *_AIRY, sp.besselj, sp.bessely, sp.Si, sp.Ci, sp.fresnels, sp.fresnelc)
_JUMPS = (sp.floor, sp.ceiling, sp.frac, sp.sign)


@dataclass(frozen=True)
class Hazards:
    digits: float
    """Of the longest number. A small coefficient or exponent can put a crossover far out."""
    figures: float
    """The same, without trailing zeros: a constant this long may be off in its last place only."""
    periodic: bool
    """It may oscillate in the variable itself, or depend on its parity, which a far ladder cannot sample."""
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
            unruly = "it divides by a function that oscillates, so it may have spikes between the values examined"
        return cls(
            digits=max([math.log10(max(terms)), *exponents]),
            figures=max(len(str(number).rstrip("0")) for number in terms),
            periodic=any(phase.replace(sp.log, lambda _: sp.pi).free_symbols for phase in phases) or expr.has(sp.I),
            unruly=unruly,
            continuous=not (x.is_integer or expr.has(*_JUMPS)),
            nested_logs=_log_depth(expr) > 1,
            ripple_bits=max((_ripple_bits(node, x) for node in expr.atoms(sp.Sum, sp.Product)), default=0),
        )


def _without_rounded_limits(node: Expr) -> Expr:
    return node.function * sp.Add(*(index for index, _, _ in node.limits))


def _log_depth(expr: Expr) -> int:
    inner = max(map(_log_depth, expr.args), default=0)
    return inner + int(isinstance(expr, sp.log) and bool(expr.free_symbols))


def _has_poles(expr: Expr, x: Expr) -> bool:
    """Whether tan x, 1/sin x or the like occurs outside sums and integrals."""
    outside = expr.replace(lambda e: isinstance(e, sp.Sum | sp.Product | sp.Integral), lambda _: sp.Dummy())
    divisors = [power.base for power in outside.atoms(sp.Pow) if not power.exp.is_positive]
    divisors += [log.args[0] for log in outside.atoms(sp.log)] + list(outside.atoms(sp.tan, sp.cot, sp.sec, sp.csc))
    return any(wave.has(x) for divisor in divisors for wave in divisor.atoms(*_CIRCULAR, sp.frac))


def _ripple_bits(node: Expr, x: Expr) -> float:
    """With q^k in the term, the poles of the Mellin transform lie 2π/log q apart, and it decays as exp(−π Im s)."""
    if not node.function.has(x) or not any(end.is_infinite for _, *ends in node.limits for end in ends):
        return 0
    powers = [power.as_base_exp() for power in node.function.atoms(sp.Pow, sp.exp)]
    slopes = [sp.log(abs(base)) * exponent.diff(k) for base, exponent in powers for k in node.variables]
    return max(
        (2 * math.pi**2 / math.log(2) / abs(float(s)) for s in slopes if s.is_number and s.is_real and s != 0),
        default=0,
    )
