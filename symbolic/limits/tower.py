"""Logarithms, powers and exponentials of closed forms, and the scales that they bring in.

The scales are 1/x, 1/log x, 1/log log x, … and exp(−L), where L → ∞ is a closed form in slower scales.
"""

from math import prod

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.limits.constants import prime_logs
from bigtheta.symbolic.limits.facts import Facts
from bigtheta.symbolic.limits.germs import Germ, LambertTail
from bigtheta.symbolic.limits.multiseries import Lead, Monomial, Multiseries
from bigtheta.symbolic.limits.oscillation import side
from bigtheta.symbolic.limits.series import canonical
from bigtheta.symbolic.limits.terms import Bounded

MAX_LARGE_TERMS = 24


class WildExponent(Unsupported):
    """An exponent swings without bound, so that the power has no single rate."""


def as_form(monomial: Monomial, power: Expr = sp.S.One) -> Expr:
    return sp.Mul(*(w**part for w, e in monomial.items() for part in sp.Add.make_args(canonical(e * power))))


class Tower(Multiseries):
    def __init__(self, x: Expr, facts: Facts) -> None:
        super().__init__(x, facts)
        self.inverse = sp.Dummy("w", positive=True)
        """The scale 1/x."""
        self.scales.append(self.inverse)
        self._iterated = {self.inverse: x}
        self._logs: dict[Expr, Expr] = {}

    def growth(self, monomial: Monomial, over: Monomial | None = None) -> int:
        """−1, 0 or 1 as the monomial, or its quotient by another, tends to 0, is 1 or tends to ∞."""
        for w in reversed(self.scales):
            if sign := self.facts.sign((over or {}).get(w, 0) - monomial.get(w, 0)):
                return sign
        return 0

    def certain_lead(self, form: Expr) -> Lead | None:
        """The leading term, once the facts show that its coefficient is not 0."""
        lead = self.lead(form)
        if lead and self.is_constant(lead.coefficient):
            self.facts.vanishes(lead.coefficient)
        return lead

    def is_finite(self, form: Expr) -> bool:
        """Whether `form` is a sum of monomials with constant or oscillating coefficients."""
        factors = (f for term in sp.Add.make_args(form) for f in sp.Mul.make_args(term) if self.scales_in(f))
        return all(f.as_base_exp()[0] in self.scales for f in factors)

    def without(self, form: Expr, lead: Lead) -> Expr:
        return form - self.times(lead.coefficient, as_form(lead.monomial))

    def side(self, coefficient: Expr) -> int:
        """The sign of a constant, or of an oscillation that keeps away from 0."""
        if self.is_constant(coefficient):
            return self.facts.sign(coefficient)
        if sign := side(coefficient, self.x, self.facts).sign:
            return sign
        raise Unsupported(f"{_named(coefficient)} is not known to keep one sign and stay away from 0")

    def is_away(self, coefficient: Expr) -> bool:
        """Whether an oscillation is known to keep away from 0."""
        return bool(side(coefficient, self.x, self.facts).away)

    def sign(self, form: Expr) -> int:
        """The sign for all large x."""
        return self.side(lead.coefficient) if (lead := self.lead(form)) else 0

    def limit(self, form: Expr) -> Expr:
        """∞, −∞, or the constant or bounded oscillation that `form` approaches."""
        if (lead := self.lead(form, large=True)) is None or (growth := self.growth(lead.monomial)) < 0:
            return sp.S.Zero
        return self.side(lead.coefficient) * sp.oo if growth else lead.coefficient

    def log(self, form: Expr) -> Expr:
        if (lead := self.lead(form)) is None or self.side(lead.coefficient) <= 0:
            raise Unsupported("the argument of a logarithm is not positive")
        factor, unit = self._unit(form, lead)
        large = (self.times(-e, self._log_of(w)) for w, e in lead.monomial.items())
        return sp.Add(prime_logs(sp.log(factor)), sp.log(unit), *large)

    def power(self, form: Expr, p: Expr) -> Expr:
        if p.is_Integer and p >= 0:
            return form**p
        if (lead := self.certain_lead(form)) is None:
            if self.facts.sign(p) > 0:
                return sp.S.Zero
            raise Unsupported("a denominator is identically zero")
        c = lead.coefficient
        if not self.is_constant(c) and not self.is_away(c):
            if c.is_nonnegative and self.facts.sign(p) > 0 and not self.lead(self.without(form, lead)):
                return c**p * as_form(lead.monomial, p)
            raise Unsupported(f"{_named(c)} is not known to stay away from 0, but is raised to the power {p}")
        if not p.is_integer and self.side(c) < 0:
            raise Unsupported(f"a negative quantity is raised to the power {p}")
        factor, unit = self._unit(form, lead)
        return factor**p * as_form(lead.monomial, p) * unit**p

    def exp(self, form: Expr) -> Expr:
        monomial: Monomial = {}
        for _ in range(MAX_LARGE_TERMS):
            if (lead := self.lead(form, large=True)) is None or self.growth(lead.monomial) <= 0:
                return as_form(monomial) * sp.exp(form)
            if not self.is_constant(lead.coefficient):
                raise WildExponent(f"an unbounded exponent holds {_named(lead.coefficient)}")
            w = self._scale_for(form, lead)
            monomial[w] = monomial.get(w, 0) - lead.coefficient
            form -= self.times(lead.coefficient, self._logs[w])
        raise Unsupported("an exponent has too many unbounded terms")

    def shown(self, form: Expr) -> Expr:
        """A closed form as a function of x."""
        if not self.scales_in(form):
            return form
        if isinstance(form, Germ | LambertTail):
            raise Unsupported("the rate has no elementary form")
        w, e = form.as_base_exp()
        if w in self._iterated:
            return self._iterated[w] ** -e
        if w in self._logs:
            return sp.exp(-e * self.shown(self._logs[w]))
        parts = form.func(*map(self.shown, form.args))
        return sp.powsimp(parts, combine="exp") if form.is_Mul and form.free_symbols - set(self.scales) else parts

    def rate(self, monomial: Monomial) -> Expr:
        """A monomial as a tidy function of x, in which exp(x log 2) is 2^x and exp(x log x) is x^x."""
        factors = []
        for w, e in monomial.items():
            e = sp.factor(-e) if any(p.exp.is_negative for p in e.atoms(sp.Pow)) else -e
            if w in self._iterated:
                factors.append(self._iterated[w] ** e)
                continue
            exponent = self.shown(self._logs[w])
            logs = [f for f in sp.Mul.make_args(exponent) if isinstance(f, sp.log)]
            if len(logs) == 1 and exponent != logs[0]:
                factors.append(logs[0].args[0] ** (e * exponent / logs[0]))
                continue
            pairs = [term.as_coeff_Mul() for term in sp.Add.make_args(e)]
            bases = [(k, log) for k, log in pairs if isinstance(log, sp.log) and abs(k.p) + k.q < 1000]
            factors.append(sp.exp((e - sum(k * log for k, log in bases)) * exponent))
            factors.append(_power_of(prod((log.args[0] ** k for k, log in bases), start=sp.S.One), exponent))
        return sp.Mul(*factors)

    def _unit(self, form: Expr, lead: Lead) -> tuple[Expr, Expr]:
        """A constant c and a form u with a limit, such that form = c · monomial · u."""
        plain = self.is_constant(lead.coefficient) and not lead.coefficient.is_Add
        factor = lead.coefficient if plain else sp.S.One
        return factor, self.times(form, as_form(lead.monomial, sp.S.NegativeOne) / factor)

    def _log_of(self, w: Expr) -> Expr:
        """log(1/w). Only the slowest scale can lack it, and then gets a slower one."""
        if w not in self._logs:
            self.scales.insert(0, slower := sp.Dummy("w", positive=True))
            self._iterated[slower] = sp.log(self._iterated[w])
            self._logs[w] = 1 / slower
        return self._logs[w]

    def _scale_for(self, form: Expr, lead: Lead) -> Expr:
        """The scale exp(−L) with L ~ the leading monomial of `form`; a new one if need be."""
        position = 1
        for w in self.scales[1:]:
            known = self.lead(self._logs[w])
            assert known is not None
            if (growth := self.growth(lead.monomial, known.monomial)) == 0:
                return w
            position += growth > 0
        log = self._exponent(form, lead)
        self.scales.insert(position, w := sp.Dummy("w", positive=True))
        self._logs[w] = log
        return w

    def _exponent(self, form: Expr, lead: Lead) -> Expr:
        """The leading monomial; or, if endless unbounded terms may follow it, all of them together."""
        while (w := self.fastest(form)) is not None and (first := self.first(form, w, large=True)):
            e, form = first
            if e != 0:
                if self.is_finite(form) or not self.is_constant(form):
                    break
                self.facts.vanishes(lead.coefficient)
                return self.times(form, as_form({w: e}) / lead.coefficient)
        return as_form(lead.monomial)


def _power_of(base: Expr, exponent: Expr) -> Expr:
    base = sp.together(base)
    return (1 / base) ** -exponent if base.is_Rational and base.p == 1 else base**exponent


def _named(coefficient: Expr) -> str:
    return "a term that is known only to be bounded" if coefficient.has(Bounded) else f"the oscillation {coefficient}"
