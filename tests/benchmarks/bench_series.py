"""The series of a to order 12 against sympy.series, both from a cold sympy cache."""

import sympy as sp
from sympy.core.cache import clear_cache
from timing import best

from bigtheta.symbolic.continual.coefficients import coefficients
from bigtheta.symbolic.continual.expansions import expansion
from bigtheta.symbolic.continual.symbols import ell


def rows():
    a = coefficients()["a"]

    def ours():
        clear_cache()
        return expansion("a", 12).as_expr()

    def peer():
        clear_cache()
        return sp.series(a, ell, sp.oo, 13).removeO()

    agree = sp.expand(ours() - peer()) == 0
    yield "series of a, order 12", best(ours), "sympy.series", best(peer, 3), 100, f"same terms: {agree}"
