"""From a formula in x to a closed form in the scales of a tower."""

from functools import reduce
from math import inf, prod

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.constants import number_sign, prime_logs
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.germs import Germ, LambertTail
from bigtheta.symbolic.limits.multiseries import Cancelled, Lead
from bigtheta.symbolic.limits.special.table import RULES
from bigtheta.symbolic.limits.terms import Bounded, Remainder, UnknownSign
from bigtheta.symbolic.limits.tower import MAX_LARGE_TERMS, Tower, WildExponent, as_form

_MAX_DISTRIBUTED = 48


class Rewriter:
    """It is also the `Site` that the rules for special functions ask."""

    def __init__(self, x: Expr, facts: Facts) -> None:
        self.facts = facts
        self.tower = Tower(x, facts)
        self.notes: dict[str, list[Expr]] = {}
        """Each standard expansion that was used, and its arguments."""
        self._forms = {x: 1 / self.tower.inverse}
        self._retried: set[Expr] = set()

    def form(self, expr: Expr) -> Expr:
        if expr not in self._forms:
            try:
                self._forms[expr] = self._rewrite(expr) if self.moves(expr) else _constant(expr)
            except WildExponent:
                if expr in self._retried or not isinstance(expr, sp.Mul | sp.log | sp.binomial):
                    raise
                self._retried.add(expr)
                self._forms[expr] = self._by_logarithms(expr)
        return self._forms[expr]

    def moves(self, expr: Expr) -> bool:
        return bool(expr.has(self.tower.x, Remainder))

    def is_constant(self, limit: Expr) -> bool:
        return self.tower.is_constant(limit)

    def limit(self, expr: Expr) -> Expr:
        return self.tower.limit(self.form(expr))

    def sign(self, expr: Expr) -> int:
        return self.tower.sign(self.form(expr))

    def side(self, limit: Expr) -> int:
        return int(sp.sign(limit)) if limit in (sp.oo, -sp.oo) else self.tower.side(limit)

    def note(self, expansion: str, argument: Expr) -> None:
        if argument not in self.notes.setdefault(expansion, []):
            self.notes[expansion].append(argument)

    def _rewrite(self, expr: Expr) -> Expr:
        if expr.is_Add:
            return sp.Add(*map(self.form, expr.args))
        if expr.is_Mul:
            return reduce(self._product, map(self.form, expr.args))
        if expr.is_Pow:
            return self._power(*expr.args)
        z = expr.args[0]
        match expr:
            case Remainder():
                return Bounded(real=True) * self.form(z)
            case sp.exp() if isinstance(lambert := z.as_coeff_Mul()[1], sp.LambertW):
                return self.form((lambert.args[0] / lambert) ** (z / lambert))
            case sp.exp():
                return self.tower.exp(self.form(z))
            case sp.log():
                return self.tower.log(self.form(z))
            case sp.sin() | sp.cos():
                return self._wave(expr.func, z)
            case sp.frac():
                return self._fraction(z)
            case sp.Abs() if not z.has(sp.I):
                return self._modulus(self.form(z))
            case sp.sign():
                return self._signum(self.form(z))
        if not isinstance(expr, Germ | LambertTail):
            if expr.func not in RULES:
                raise Unsupported(f"there is no rule to expand {expr.func.__name__}")
            if (other := RULES[expr.func](self, *expr.args)) is not None:
                return self.form(other)
        return expr.func(*map(self.form, expr.args))

    def _by_logarithms(self, expr: Expr) -> Expr:
        """For a product whose factors swing by unbounded factors that cancel, as in binomial(n, floor(n/2))."""
        if isinstance(expr, sp.log):
            return self._logarithm(expr.args[0])
        return self.tower.exp(self._logarithm(expr))

    def _logarithm(self, expr: Expr) -> Expr:
        if expr.is_Mul:
            return sp.Add(*map(self._logarithm, expr.args))
        if expr.is_Pow or isinstance(expr, sp.exp):
            return self._product(self.form(expr.exp), self._logarithm(expr.base))
        if isinstance(expr, sp.gamma | sp.factorial) and self.limit(expr.args[0]) == sp.oo:
            return self.form(sp.loggamma(expr.args[0] + int(isinstance(expr, sp.factorial)), evaluate=False))
        if isinstance(expr, sp.binomial) and self.moves(expr):
            return self._logarithm(RULES[sp.binomial](self, *expr.args))
        return self.tower.log(self.form(expr))

    def _product(self, a: Expr, b: Expr) -> Expr:
        """Multiplied out only where that cannot spread one cancellation over the endless series of another factor."""
        sizes = [len(sp.Add.make_args(form)) if self.tower.is_finite(form) else inf for form in (a, b)]
        return self.tower.times(a, b) if min(sizes) == 1 or prod(sizes) <= _MAX_DISTRIBUTED else a * b

    def _power(self, base: Expr, p: Expr) -> Expr:
        if not self.moves(p):
            return self.tower.power(self.form(base), self.form(p))
        if (sign := self.sign(base)) == 0 and self.sign(p) > 0:
            return sp.S.Zero
        if sign < 0 and not p.is_integer:
            raise Unsupported(f"a negative quantity is raised to the power {p}")
        size = self.tower.exp(self._product(self.form(p), self.tower.log(sign * self.form(base))))
        return size if sign > 0 else self._product(size, self._wave(sp.cos, sp.pi * p))

    def _phase(self, z: Expr) -> tuple[Expr, Expr, Expr] | None:
        """The unbounded part of z as a function of x, its bounded part, and a form that tends to 0."""
        form = self.form(z)
        try:
            return self._split_phase(form)
        except UnknownSign:
            raise
        except Unsupported:
            return None

    def _split_phase(self, form: Expr) -> tuple[Expr, Expr, Expr] | None:
        large = sp.S.Zero
        for _ in range(MAX_LARGE_TERMS):
            if (lead := self.tower.lead(form, large=True)) is None or (growth := self.tower.growth(lead.monomial)) < 0:
                return large, sp.S.Zero, form
            form = self.tower.without(form, lead)
            if growth == 0:
                return large, lead.coefficient, form
            if not self.tower.is_constant(lead.coefficient):
                break
            large += self.tower.times(lead.coefficient, self.tower.rate(lead.monomial))
        return None

    def _wave(self, function: Expr, z: Expr) -> Expr:
        if (parts := self._phase(z)) is None:
            return function(Bounded(real=True))
        large, shift, small = parts
        if large == 0:
            return function(self.form(z))
        sine, cosine = sp.sin(large + shift), sp.cos(large + shift)
        if function == sp.sin:
            return sine * sp.cos(small) + cosine * sp.sin(small)
        return cosine * sp.cos(small) - sine * sp.sin(small)

    def _fraction(self, z: Expr) -> Expr:
        if (parts := self._phase(z)) is not None:
            large, shift, small = parts
            try:
                if large.is_integer and shift.is_number:
                    whole = sp.floor(shift.evalf(30 + int(sp.log(abs(shift) + 1).evalf(5))) + sp.S.Half)
                    return shift + small - whole + int(self.tower.sign(shift + small - whole) < 0)
                if not self.tower.lead(small):
                    return sp.frac(large + shift)
            except UnknownSign:
                raise
            except Unsupported:
                pass
        return sp.frac(Bounded(real=True))

    def _modulus(self, form: Expr) -> Expr:
        if (lead := self.tower.lead(form)) is None or self._keeps_sign(lead):
            return self.tower.sign(form) * form
        if self.tower.is_away(lead.coefficient):
            return self._product(form, abs(lead.coefficient) / lead.coefficient)
        # ||a + b| − |a|| ≤ |b|.
        try:
            rest = self.tower.lead(self.tower.without(form, lead))
        except Cancelled:
            return Bounded(real=True) * as_form(lead.monomial)
        error = Bounded(real=True) * as_form(rest.monomial) if rest else 0
        return abs(lead.coefficient) * as_form(lead.monomial) + error

    def _signum(self, form: Expr) -> Expr:
        if (lead := self.tower.lead(form)) is None or self._keeps_sign(lead):
            return sp.S(self.tower.sign(form))
        return (
            abs(lead.coefficient) / lead.coefficient
            if self.tower.is_away(lead.coefficient)
            else sp.sin(Bounded(real=True))
        )

    def _keeps_sign(self, lead: Lead) -> bool:
        try:
            self.tower.side(lead.coefficient)
        except Unsupported:
            if self.tower.is_constant(lead.coefficient):
                raise
            return False
        return True


def _constant(expr: Expr) -> Expr:
    if expr.is_Rational:
        return expr
    if expr.has(sp.nan, sp.zoo) or expr in (sp.oo, -sp.oo):
        raise Unsupported("the formula is infinite or undefined")
    if expr.is_number and (expr.has(sp.I) or any(p.base.is_negative for p in expr.atoms(sp.Pow))):
        number_sign(expr)
    elif expr.xreplace(dict.fromkeys(expr.atoms(sp.re, sp.im, sp.Abs), sp.Dummy())).has(sp.I):
        raise Unsupported(f"{expr} is not real")
    return prime_logs(expr)
