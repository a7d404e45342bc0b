"""The leading term of a closed form in several scales: expand in the fastest, then look into the coefficient.

A closed form is made of constants, bounded oscillations, powers of scales, sums, products, real powers of forms whose
leading coefficient keeps away from 0, and functions whose arguments tend to a point where they are smooth.
"""

from collections.abc import Callable
from operator import sub
from typing import NamedTuple, TypeAlias

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.constants import is_zero
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.germs import Germ, LambertTail, rising, taylor_coefficient
from bigtheta.symbolic.limits.linear import factorised
from bigtheta.symbolic.limits.oscillation import settled
from bigtheta.symbolic.limits.series import Arithmetic, Exhausted, Series, canonical, constant
from bigtheta.symbolic.limits.terms import Bounded, UnknownSign

Monomial: TypeAlias = dict[Expr, Expr]
"""The exponent of each scale."""

_ORDERS = (2, 3, 5, 8, 12, 18)
_SUSPICIOUS_ORDER = 5
_MAX_TESTED_SIZE = 500


class Lead(NamedTuple):
    coefficient: Expr
    monomial: Monomial


class Cancelled(Unsupported):
    """Everything cancels as far as it was expanded."""

    def __init__(
        self, reason: str = "the terms cancel as far as they were expanded, and no identity shows why"
    ) -> None:
        super().__init__(reason)


class Multiseries(Arithmetic):
    def __init__(self, x: Expr, facts: Facts) -> None:
        super().__init__(facts)
        self.x = x
        self.scales: list[Expr] = []
        """Symbols that tend to 0, each faster than every power of the one before."""
        self._within: dict[Expr, frozenset[Expr]] = {}
        self._series: dict[tuple[Expr, Expr, int], Series] = {}
        self._leads: dict[tuple[Expr, bool], Lead | None] = {}
        self._cancelled: set[Expr] = set()
        self._quotients: set[Expr] = set()

    def scales_in(self, form: Expr) -> frozenset[Expr]:
        if form not in self._within:
            own = [form] if form.is_Symbol and form in self.scales else []
            self._within[form] = frozenset(own).union(*map(self.scales_in, form.args))
        return self._within[form]

    def fastest(self, form: Expr) -> Expr | None:
        return max(self.scales_in(form), key=self.scales.index, default=None)

    def is_constant(self, coefficient: Expr) -> bool:
        return not coefficient.has(self.x, Bounded)

    def lead(self, form: Expr, large: bool = False) -> Lead | None:
        """The leading term, whose coefficient may yet vanish for some parameters, or None for 0.

        With `large`, terms that tend to 0 count as 0.
        """
        if (form, large) not in self._leads:
            if (w := self.fastest(form)) is None:
                value = form if self.is_constant(form) else settled(form, self.x, self.facts)
                vanishes = self.is_constant(value) and self.equal(sp.S.Zero, value)
                self._leads[form, large] = None if vanishes else Lead(value, {})
            elif first := self.first(form, w, large):
                e, coefficient = first
                inner = self.lead(coefficient, large and e == 0)
                assert inner is not None
                self._leads[form, large] = Lead(inner.coefficient, inner.monomial | ({w: e} if e != 0 else {}))
            else:
                self._leads[form, large] = None
        return self._leads[form, large]

    def first(self, form: Expr, w: Expr, large: bool = False) -> tuple[Expr, Expr] | None:
        """The least exponent of `w` whose coefficient has a leading term, and that coefficient."""
        for order in () if form in self._cancelled else _ORDERS:
            try:
                terms, cuts = self.series(form, w, order)
            except Exhausted:
                if order <= _SUSPICIOUS_ORDER:
                    raise
                break
            if large:
                terms = {e: c for e, c in terms.items() if not self.before(sp.S.Zero, e)}
                cuts = tuple(cut for cut in cuts if not self.before(sp.S.Zero, cut))
            front = self._front(terms, large)
            if len(front) > 1:
                raise self.doubt(sub(*list(front)[:2]))
            for e, coefficient in front.items():
                if not (unsure := [cut for cut in cuts if not self.before(e, cut)]):
                    return e, coefficient
                if order >= _SUSPICIOUS_ORDER:
                    # What hides behind the cut may cancel too, which a common denominator shows.
                    if form in self._quotients:
                        raise self.doubt(unsure[0] - e)
                    numerator, denominator = form.as_numer_denom()
                    self._quotients.add(quotient := sp.expand_mul(numerator) / denominator)
                    return self.first(quotient, w, large)
            if not front and (not cuts or (order == _SUSPICIOUS_ORDER and _is_identity(form))):
                return None
            if order >= _SUSPICIOUS_ORDER and not self.patient:
                break
        self._cancelled.add(form)
        raise Cancelled

    def doubt(self, expr: Expr) -> Unsupported:
        """The refusal for an expression whose sign is open."""
        try:
            self.facts.sign(expr)
        except UnknownSign as error:
            return error
        return Unsupported(f"the exponents cannot be ordered by the sign of {expr}")

    def _front(self, terms: dict[Expr, Expr], large: bool) -> dict[Expr, Expr]:
        """The terms that are not 0, and that no other such term is sure to precede."""
        terms = dict(terms)
        while True:
            front = {}
            for e in self.least(terms):
                same = [f for f in terms if self.equal(e, f)]
                front[sp.S.Zero if self.equal(e, sp.S.Zero) else e] = sp.Add(*map(terms.pop, same))
            alive = {e: c for e, c in front.items() if self.lead(c, large and e == 0)}
            if len(alive) == len(front):
                ties = {f: c for f, c in terms.items() if not any(self.before(e, f) for e in alive)}
                if not (zeros := [f for f, c in ties.items() if not self.lead(c)]):
                    return alive | ties
                terms = {f: c for f, c in terms.items() if f not in zeros}
            terms |= alive

    def series(self, form: Expr, w: Expr, order: int) -> Series:
        """The expansion in `w`, the fastest scale, with about `order` terms of each part."""
        if w not in self.scales_in(form):
            return constant(form)
        if (form, w, order) not in self._series:
            self._series[form, w, order] = self._expand(form, w, order)
        return self._series[form, w, order]

    def _expand(self, form: Expr, w: Expr, order: int) -> Series:
        if form == w or (form.is_Pow and form.base == w):
            return Series({canonical(form.as_base_exp()[1]): sp.S.One})
        if form.is_Add:
            return self.add([self.series(term, w, order) for term in form.args])
        if form.is_Mul:
            result = constant(sp.Mul(*(f for f in form.args if w not in self.scales_in(f))))
            for factor in form.args:
                if w in self.scales_in(factor):
                    result = self.multiply(result, self.series(factor, w, order), order)
            return result
        if form.is_Pow and not self.scales_in(form.exp):
            return self._power(form.base, form.exp, w, order)
        if form.is_Pow:
            return self.series(sp.exp(form.exp * sp.log(form.base), evaluate=False), w, order)
        if not isinstance(form, sp.Function):
            raise Unsupported(f"{form.func.__name__} cannot be expanded")
        index = next(i for i, arg in enumerate(form.args) if w in self.scales_in(arg))
        point, small = self._split(form.args[index], w, sp.S.Zero, order)
        if isinstance(form, Germ | LambertTail) and not self.scales_in(point):
            point = sp.S.Zero
        return self._compose(lambda j: taylor_coefficient(form, index, point, j), small, w, order)

    def _power(self, base: Expr, p: Expr, w: Expr, order: int) -> Series:
        if p.is_Integer and p > 0:
            result = factor = self.series(base, w, order)
            for digit in bin(int(p))[3:]:
                result = self.multiply(result, result, order)
                result = self.multiply(result, factor, order) if digit == "1" else result
            return result
        if (first := self.first(base, w)) is None:
            raise Unsupported("a denominator is identically zero")
        head, small = self._split(base, w, first[0], order)
        result = self._compose(lambda j: sp.expand(rising(p - j + 1, j)) / sp.factorial(j), small, w, order, 1 / head)
        return self.multiply(Series({canonical(first[0] * p): head**p}), result, order)

    def _split(self, form: Expr, w: Expr, e: Expr, order: int) -> tuple[Expr, Series]:
        """c and δ in form = ω^e (c + δ), for a form that has nothing before ω^e."""
        for terms, cuts in (self.series(form, w, deeper) for deeper in _ORDERS if deeper >= order):
            if all(self.before(e, cut) for cut in cuts):
                head = sp.Add(*(c for f, c in terms.items() if self.equal(e, f)))
                later = {f - e: c for f, c in terms.items() if self.before(e, f)}
                for f, c in terms.items():
                    if f - e not in later and not self.equal(e, f) and self.lead(c):
                        raise self.doubt(f - e)
                return head, Series(later, tuple(cut - e for cut in cuts))
        raise Cancelled

    def deepest(self, form: Expr, w: Expr) -> Series:
        """The longest expansion so far, or else one of middling length."""
        done = [order for order in _ORDERS if (form, w, order) in self._series]
        return self.series(form, w, max(_ORDERS[1], *done, 0))

    def _compose(
        self, coefficient: Callable[[int], Expr], small: Series, w: Expr, order: int, unit: Expr = 1
    ) -> Series:
        """Σ coefficient(j) · (unit · small)^j."""
        small = Series({e: self.times(c, sp.S(unit)) for e, c in small.terms.items()}, small.cuts)
        cuts = self.least((*small.cuts, *(order * e for e in self.least(small.terms))))
        total, power = self.series(coefficient(0), w, order), constant(sp.S.One)
        for j in range(1, order):
            power = self.multiply(power, small, order, cuts)
            cuts = self.tightened({*total.terms, *power.terms}, (*cuts, *power.cuts), order)
            if not power.terms:
                break
            total = self.add([total, self.multiply(self.series(coefficient(j), w, order), power, order, cuts)])
        return self.add([total, Series({}, cuts)])


def _is_identity(form: Expr) -> bool:
    if sp.count_ops(form) > _MAX_TESTED_SIZE:
        return False
    plain = form.replace(lambda e: e.is_Function and len(e.args) == 1, lambda e: e.func(factorised(e.args[0])))
    plain = plain.replace(lambda e: e.is_Pow and not e.exp.is_Integer, lambda e: factorised(e.base) ** e.exp)
    return is_zero(plain.rewrite([sp.sin, sp.cos], sp.exp))
