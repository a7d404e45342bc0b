"""A claimed rate, from its text."""

from fractions import Fraction

import mpmath
import sympy as sp

from bigtheta.checks.evaluation import accurate
from bigtheta.numeric.fitting.claim import RateFunction
from bigtheta.numeric.inputs import MAX_EXPONENT, Number, real, show
from bigtheta.symbolic.algebra.ratio import Unsupported
from bigtheta.symbolic.text.formula import read_formula


def read_rate(text: str) -> RateFunction:
    """A formula in one variable of any name, such as "T/log(T)", for `fit_rate(..., claim=)`."""
    try:
        rate = read_formula(text)
    except ValueError as error:
        raise ValueError(f"the claimed rate: {error}") from error
    if len(rate.free_symbols) > 1:
        names = " and ".join(sorted(map(str, rate.free_symbols)))
        raise ValueError(f"the claimed rate has {names}: it must have one variable, and numbers for the rest")

    def value(x: Number) -> Number:
        place = f"the claimed rate {show(text)} at {mpmath.nstr(mpmath.mpf(x), 6)}"
        try:
            ball = accurate(rate, dict.fromkeys(rate.free_symbols, sp.Rational(real("x", x))), bits=53)
        except (Unsupported, ArithmeticError) as error:
            raise ValueError(f"{place} has no real value that can be computed") from error
        if not ball > 0 or abs(ball.log()) > 2 * MAX_EXPONENT:
            raise ValueError(f"{place} is {ball.str(3, radius=False)}: it must be positive, and not far beyond doubles")
        mantissa, exponent = map(int, ball.mid().man_exp())
        return Fraction(mantissa) * Fraction(2) ** exponent

    return value
