"""The constants and functions that a formula may name."""

from collections.abc import Callable

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr

CONSTANTS = {name: getattr(sp, name) for name in ("pi", "E", "I", "EulerGamma", "Catalan", "GoldenRatio")} | {"e": sp.E}
OPERATORS = {"Sum": sp.Sum, "Product": sp.Product, "Integral": sp.Integral}
"""These bind an index: Sum(term, (k, first, last))."""

_BY_ARGUMENTS = {
    (1,): "exp sqrt cbrt sin cos tan cot sec csc sinc asin acos atan acot sinh cosh tanh coth sech csch asinh acosh "
    "atanh acoth Abs sign floor ceiling frac re im factorial factorial2 gamma loggamma digamma trigamma catalan "
    "fibonacci subfactorial bernoulli erf erfc erfi erfinv erfcinv fresnels fresnelc airyai airybi airyaiprime "
    "airybiprime elliptic_k elliptic_e Ei E1 li Li Si Ci Shi Chi",
    (2,): "binomial beta polygamma RisingFactorial FallingFactorial lowergamma uppergamma polylog besselj bessely "
    "besseli besselk expint",
    (1, 2): "log harmonic zeta LambertW",
    tuple(range(1, 21)): "Min Max",
}
FUNCTIONS: dict[str, tuple[Callable[..., Expr], tuple[int, ...]]] = {
    name: (getattr(sp, name), counts) for counts, names in _BY_ARGUMENTS.items() for name in names.split()
} | {
    "log2": (lambda x: sp.log(x, 2), (1,)),
    "log10": (lambda x: sp.log(x, 10), (1,)),
    "log1p": (lambda x: sp.log(1 + x), (1,)),
    "expm1": (lambda x: sp.exp(x) - 1, (1,)),
    "dirichlet_eta": (lambda s: sp.log(2) if s == 1 else (1 - 2 ** (1 - s)) * sp.zeta(s), (1,)),
    "Heaviside": (lambda x: (1 + sp.sign(x)) / 2, (1,)),
    "Rational": (lambda p, q: p / q, (2,)),
    "S": (lambda x: x, (1,)),
}
"""Each with the numbers of arguments that it takes."""

ALIASES = {"ln": "log", "abs": "Abs", "min": "Min", "max": "Max", "ceil": "ceiling", "Gamma": "gamma", "Γ": "gamma"}
ALIASES |= {"rf": "RisingFactorial", "ff": "FallingFactorial", "arctan": "atan", "lambertw": "LambertW", "ζ": "zeta"}
ALIASES |= {"sum": "Sum", "summation": "Sum", "product": "Product", "prod": "Product", "integrate": "Integral"}

COUNTED = {
    **dict.fromkeys(("factorial", "factorial2", "gamma", "loggamma", "digamma", "trigamma", "catalan"), (0,)),
    **dict.fromkeys(("fibonacci", "subfactorial", "bernoulli", "dirichlet_eta", "lowergamma", "uppergamma"), (0,)),
    **dict.fromkeys(("expint", "polylog"), (0,)),
    **dict.fromkeys(("binomial", "RisingFactorial", "FallingFactorial"), (1,)),
    **dict.fromkeys(("harmonic", "zeta", "polygamma", "beta"), (0, 1)),
}
"""The arguments at which, given a number, sympy works out an exact value in about that many steps."""
