"""The signs that an expression in the parameters may take: by its factors, monotony, and linear arithmetic."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, combinations_with_replacement

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr, Unsupported
from bigtheta.symbolic.algebra.signed import ANY, NEGATIVE, POSITIVE, ZERO, Signs
from bigtheta.symbolic.limits.constants import ball, is_zero, number_sign
from bigtheta.symbolic.limits.linear import Row, allowed_by, factorised, is_linear, primitive, row

_ODD = (sp.sinh, sp.tanh, sp.asinh, sp.atan, sp.erf, sp.erfi, sp.sign, sp.Si, sp.asin, sp.atanh, sp.erfinv)
_POSITIVE_ON_POSITIVES = (sp.beta, sp.lowergamma, sp.uppergamma, sp.besseli, sp.besselk, sp.expint, sp.harmonic)


CHOICES = (sp.Min, sp.Max, sp.Abs)


def alternatives(choice: Expr) -> tuple[Expr, ...]:
    """The values among which a Min, Max or Abs chooses."""
    return (choice.args[0], -choice.args[0]) if isinstance(choice, sp.Abs) else choice.args


class Reasoner:
    """Deductions from pairs of an expression and the signs that it may take."""

    def __init__(self, known: Sequence[tuple[Expr, Signs]]) -> None:
        self._known: dict[Expr, Signs] = {}
        self._bounds: dict[Expr, bool] = {}
        self._memo: dict[Expr, Signs] = {}
        self.consistent = True
        try:
            # The second pass clears the denominators and logarithms whose signs the first has settled.
            for expr, allowed in (*known, *(pair for pair in known if not is_linear(pair[0]))):
                self._learn(expr, allowed)
            self.consistent &= all(self.signs(expr) & allowed for expr, allowed in known)
        except Unsupported:
            self.consistent = False

    def signs(self, expr: Expr) -> Signs:
        if expr not in self._memo:
            self._memo[expr] = ANY  # What a circular argument may use.
            try:
                self._memo[expr] = self._deduce(expr)
            except Unsupported:
                del self._memo[expr]
                raise
        return self._memo[expr]

    def culprit(self, expr: Expr) -> Expr:
        """The simplest expression whose sign is open, and on which that of `expr` depends."""
        if choices := [c for c in expr.atoms(*CHOICES) if c.free_symbols and not c.has(sp.I)]:
            parts = [a - b for choice in choices for a, b in combinations(alternatives(choice), 2)]
        elif expr.is_Add and not (factored := factorised(expr)).is_Add:
            parts = [factored]
        elif (same := self._same_sign(expr)) is not None:
            parts = [same]
        elif expr.is_Pow or isinstance(expr, sp.gamma):
            parts = [expr.args[0]]
        elif isinstance(expr, sp.zeta):
            parts = [expr.args[0] - 1, expr.args[0]]
        else:
            parts = expr.args if expr.is_Mul else []
        if unknown := [part for part in parts if len(self.signs(part)) != 1]:
            return self.culprit(min(unknown, key=lambda part: (sp.count_ops(part), part.sort_key())))
        return primitive(expr)[1]

    def _learn(self, expr: Expr, allowed: Signs) -> None:
        if not expr.free_symbols:
            return
        flip, plain = primitive(expr)
        self._known[plain] = self._known.get(plain, ANY) & _times(allowed, Signs({flip}))
        self.consistent &= bool(self._known[plain])
        for side in (1, -1):
            if -side not in self._known[plain]:
                self._bounds[side * plain] = 0 not in self._known[plain]
        self._memo.clear()
        if is_linear(expr):
            return
        if (same := self._same_sign(plain)) is not None:
            self._learn(same, self._known[plain])
        elif (factored := factorised(expr)).is_Mul or factored.is_Pow:
            factors = sp.Mul.make_args(factored)
            unknown = [f for f in factors if self.signs(f) not in (POSITIVE, NEGATIVE)]
            rest = sp.Mul(*(b if k.is_odd else b**k for b, k in (f.as_base_exp() for f in unknown)))
            if unknown and primitive(rest)[1] not in self._known:
                self._learn(rest, _times(allowed, *(self.signs(f) for f in factors if f not in unknown)))

    def _deduce(self, expr: Expr) -> Signs:
        if not expr.free_symbols:
            found = self._by_form(expr) if expr.has(sp.Sum, sp.Integral) else ANY
            return found if len(found) == 1 else Signs({number_sign(expr)})
        found = self._by_form(expr)
        if len(found) > 1:
            flip, plain = primitive(expr)
            if not plain.free_symbols:
                return _times(self.signs(plain), Signs({flip}))
            found &= _times(self._known.get(plain, ANY), Signs({flip}))
            found &= _times(self._by_arithmetic(plain), Signs({flip}))
        if len(found) > 1 and expr.is_Add and not is_linear(expr):
            if not (factored := factorised(expr)).is_Add:
                found &= self.signs(factored)
            if len(found) > 1:
                found &= self._by_groups(expr)
            if len(found) > 1 and 0 in found and is_zero(expr):
                return ZERO
        return found

    def _by_groups(self, expr: Expr) -> Signs:
        """The sign that all parts share, once terms with the same functions are gathered, as in an entropy."""
        groups: dict[Expr, Expr] = {}
        for term in sp.Add.make_args(sp.expand_mul(expr, deep=False)):
            functions = sp.Mul(*(factor for factor in sp.Mul.make_args(term) if factor.has(sp.Function)))
            groups[functions] = groups.get(functions, 0) + term / functions
        if len(groups) == 1:
            return ANY
        each = [_times(self.signs(functions), self.signs(weight)) for functions, weight in groups.items()]
        return reduce(lambda a, b: ANY if {1, -1} <= a | b else Signs(s or t for s in a for t in b), each)

    def _by_form(self, expr: Expr) -> Signs:
        if expr.is_Symbol:
            return POSITIVE if expr.is_positive else POSITIVE | ZERO if expr.is_nonnegative else ANY
        if expr.is_Mul:
            return _times(*map(self.signs, expr.args))
        if (same := self._same_sign(expr)) is not None:
            return self.signs(same)
        if expr.is_Add:
            return ANY
        if expr.is_Pow:
            base = self.signs(expr.base)
            if expr.exp.is_Integer:
                return Signs(s ** (int(expr.exp) % 2) if s else 0 for s in base)
            if base == NEGATIVE and expr.exp.is_Rational:
                raise Unsupported(f"{expr} is not real")
            return base if base == POSITIVE or (-1 not in base and self._positive(expr.exp)) else ANY
        if isinstance(expr, sp.Abs):
            return Signs(map(abs, self.signs(expr.args[0])))
        if isinstance(expr, sp.exp | sp.cosh | sp.erfc) or self._adds_positives(expr):
            return POSITIVE
        if isinstance(expr, _POSITIVE_ON_POSITIVES) and self._positive(*expr.args):
            return POSITIVE
        if isinstance(expr, sp.gamma):
            return self._alternating(expr.args[0], lowest=-4, highest=0)
        if isinstance(expr, sp.sin | sp.cos):
            return self._alternating(
                expr.args[0] / sp.pi + sp.Rational(int(expr.func == sp.cos), 2), lowest=-4, highest=4
            )
        if isinstance(expr, sp.zeta) and self._positive(expr.args[0] - 1, *expr.args[1:]):
            return POSITIVE
        if isinstance(expr, sp.zeta) and len(expr.args) == 1 and self._positive(1 - expr.args[0], expr.args[0] + 2):
            return NEGATIVE
        if isinstance(expr, sp.Min | sp.Max):
            pick, each = min if isinstance(expr, sp.Min) else max, [self.signs(arg) for arg in expr.args]
            return Signs(range(pick(map(min, each)), pick(map(max, each)) + 1))
        return ANY

    def _alternating(self, z: Expr, lowest: int, highest: int) -> Signs:
        """The sign (−1)^k between k and k + 1. If `highest` is 0, that stretch has no end, as for Γ."""
        for k in range(highest, lowest - 1, -1):
            if self._positive(sp.expand(z - k)):
                inside = k == highest == 0 or self._positive(sp.expand(k + 1 - z))
                return ANY if not inside else NEGATIVE if k % 2 else POSITIVE
        return ANY

    def _same_sign(self, expr: Expr) -> Expr | None:
        """A simpler expression with the same sign, by monotony."""
        if isinstance(expr, _ODD):
            return expr.args[0]
        if isinstance(expr, sp.factorial):
            return sp.gamma(expr.args[0] + 1)
        if isinstance(expr, sp.log):
            return expr.args[0] - 1 if self._positive(expr.args[0]) else None
        if not expr.is_Add or is_linear(expr):
            return None
        logs = [term.as_coeff_Mul() for term in expr.args]
        if all(isinstance(log, sp.log) and abs(k.p) < 9 and k.q == 1 and self._positive(*log.args) for k, log in logs):
            return sp.Mul(*(log.args[0] ** k for k, log in logs)) - 1
        if len(expr.args) == 2 and any(
            not f.as_base_exp()[1].is_Integer for t in expr.args for f in t.as_ordered_factors()
        ):
            for high, low in (expr.args, expr.args[::-1]):
                powers = [f.as_base_exp() for f in sp.Mul.make_args(-high / low)]
                if self._positive(high, *(base for base, _ in powers)):
                    return sp.Add(*(k * sp.log(base) for base, k in powers))
        return None

    def _by_arithmetic(self, expr: Expr) -> Signs:
        bounds = list(self._bounds.items())
        rows = [row(*bound) for bound in bounds]
        atoms = {atom for each in (row(expr, True), *rows) for atom, _ in each.terms} - {sp.S.One}
        for atom in sorted(atoms, key=sp.default_sort_key):
            rows += self._rows_for(atom, atom == expr)
        found = allowed_by(rows, expr)
        if len(found) > 1 and not is_linear(expr) and expr.is_polynomial():
            pairs = combinations_with_replacement([b for b in bounds if b[0].free_symbols <= expr.free_symbols], 2)
            found = allowed_by(rows + [row(sp.expand(a * b), s and t) for (a, s), (b, t) in pairs], expr)
        return found

    def _rows_for(self, atom: Expr, asked: bool) -> list[Row]:
        if atom.is_number:
            value = ball(atom, {}).real
            if not value.is_finite():
                return []
            low, high = (sp.Rational(str(end.fmpq())) for end in (value.lower(), value.upper()))
            return [row(atom - low, False), row(high - atom, False)]
        found = self._by_form(atom) if asked or atom.is_Symbol else self.signs(atom)
        rows = [row(side * atom, 0 not in found) for side in (1, -1) if -side not in found]
        if isinstance(atom, sp.sin | sp.cos):
            rows += [row(1 - atom, False), row(1 + atom, False)]
        if isinstance(atom, sp.zeta) and len(atom.args) == 1 and found == POSITIVE:
            rows += [row(atom - 1, True)] if self._positive(atom.args[0] - 1) else []
        return rows

    def _adds_positives(self, expr: Expr) -> bool:
        """Whether `expr` is a sum or integral of positive terms over a range that is not empty."""
        if not isinstance(expr, sp.Sum | sp.Integral) or len(expr.limits) != 1:
            return False
        index, low, high = expr.limits[0]
        if low == -sp.oo or not (high == sp.oo or self._positive(high - low)):
            return False
        inside = (ANY - NEGATIVE) if isinstance(expr, sp.Sum) else POSITIVE
        ends = [(index - low, inside)] + ([] if high == sp.oo else [(high - index, inside)])
        within = Reasoner([*self._known.items(), *ends])
        return within.consistent and within.signs(expr.function) == POSITIVE

    def _positive(self, *exprs: Expr) -> bool:
        return all(self.signs(expr) == POSITIVE for expr in exprs)


def _times(*factors: Signs) -> Signs:
    result = POSITIVE
    for factor in factors:
        result = Signs(s * t for s in result for t in factor)
    return result
