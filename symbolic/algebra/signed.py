"""The sign of a rational function whose variables are positive, or roots of earlier ones.

A polynomial has a sign if its coefficients share one, or if each of its factors has one. A factor may show it only
after multiplication by a power of Π(1 + x) or of 1 + Σx, as in Pólya's theorem. A factor p + q√R in which p and q pull
opposite ways takes its sign from p² − q²R, which has one root less.
"""

from dataclasses import dataclass
from math import prod

import sympy as sp

from bigtheta.symbolic.algebra.ratio import Field, Polynomial, Ratio, Unsupported

Signs = frozenset[int]
"""The signs that an expression may take, out of −1, 0 and 1."""
POSITIVE, NEGATIVE, ZERO, ANY = Signs({1}), Signs({-1}), Signs({0}), Signs({-1, 0, 1})

_MAX_SQUARED_TERMS, _MAX_POLYA_TERMS = 300, 20_000
_POLYA_POWERS = (2, 8, 32, 128, 512)


@dataclass(frozen=True)
class _Root:
    """Generator number `index` is the positive root of a radicand in the generators before it."""

    index: int
    degree: int
    radicand: Ratio


class SignedField(Field):
    """A field whose generators are real, and positive if their atom is."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._roots: list[_Root] = []

    def radical(self, radicand: Ratio, degree: int) -> Ratio:
        """The generator for a root of a positive function."""
        index = len(self.atoms)
        generator = self.generator(sp.Dummy(positive=True), ("root", radicand.key(), degree))
        if len(self.atoms) > index:
            self._roots.append(_Root(index, degree, radicand))
        return generator

    def vanishes(self, ratio: Ratio) -> bool:
        if (root := self._last_root(ratio.num)) is None:
            return not ratio
        return all(map(self.vanishes, self._in_powers_of(root, ratio.num)))

    def signs(self, ratio: Ratio) -> Signs:
        if self.vanishes(self.polynomial(ratio.den)):
            raise Unsupported("a denominator is identically zero")
        if self.vanishes(ratio):
            return ZERO
        result = POSITIVE
        for polynomial in (ratio.num, ratio.den):
            found = self._coefficient_signs(polynomial)
            if len(found) > 1:
                constant, factors = polynomial.factor()
                found = POSITIVE if constant > 0 else NEGATIVE
                for factor, k in factors:
                    found = Signs(s * t ** int(k) for s in found for t in self._factor_signs(factor))
            result = Signs(s * t for s in result for t in found)
        return result

    def _coefficient_signs(self, polynomial: Polynomial) -> Signs:
        found = Signs(1 if c > 0 else -1 for c in polynomial.coeffs())
        unsigned = [i for i, atom in enumerate(self.atoms) if not atom.is_positive]
        powers = [[monomial[i] for i in unsigned] for monomial in polynomial.monoms()] if unsigned else [[]]
        if len(found) > 1 or any(k % 2 for monomial in powers for k in monomial):
            return ANY
        return found | ZERO if all(map(any, powers)) else found

    def _polya_signs(self, factor: Polynomial) -> Signs:
        found, coefficients = self._coefficient_signs(factor), factor.coeffs()
        # The first and last terms each dominate somewhere, and the sum is the value where every variable is 1.
        if found != ANY or len({c > 0 for c in (coefficients[0], coefficients[-1], sum(coefficients))}) > 1:
            return found
        degrees = factor.degrees()
        varied = [i for i, atom in enumerate(self.atoms) if atom.is_positive and degrees[i] > 1]
        variables = [self.ring.gen(i) for i in varied]
        for power in _POLYA_POWERS if varied else ():
            if prod(int(k) + 1 + power * (i in varied) for i, k in enumerate(degrees)) > _MAX_POLYA_TERMS:
                break
            for multiplier in (prod(1 + x for x in variables), 1 + sum(variables)):
                if (found := self._coefficient_signs(factor * multiplier**power)) != ANY:
                    return found
        return ANY

    def _factor_signs(self, factor: Polynomial) -> Signs:
        found, root = self._polya_signs(factor), self._last_root(factor)
        if found != ANY or root is None or root.degree != 2 or len(factor) > _MAX_SQUARED_TERMS:
            return found
        p, q = self._in_powers_of(root, factor)
        of_p, of_q = self.signs(p), self.signs(q)
        found = Signs(s or t for s in of_p for t in of_q if s * t >= 0)
        if opposed := [s for s in of_p if s and -s in of_q]:
            found |= {s * t for t in self.signs(p * p - q * q * root.radicand) for s in opposed}
        return found

    def _last_root(self, polynomial: Polynomial) -> _Root | None:
        degrees = polynomial.degrees() if self._roots else ()
        return next((root for root in reversed(self._roots) if degrees[root.index] > 0), None)

    def _in_powers_of(self, root: _Root, polynomial: Polynomial) -> list[Ratio]:
        """The coefficients of 1, g, …, g^(degree − 1), once g^degree is replaced by the radicand."""
        coefficients = [self.constant(0)] * root.degree
        for k in range(polynomial.degrees()[root.index] + 1):
            whole, rest = divmod(k, root.degree)
            coefficients[rest] += self.polynomial(polynomial.subs({root.index: 0})) * root.radicand**whole
            polynomial = polynomial.derivative(root.index) / (k + 1)
        return coefficients
