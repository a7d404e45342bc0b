"""Expressions in LaTeX as a mathematician writes them: ordered by power, with no needless sign or bracket."""

import re
from collections.abc import Iterable

import sympy as sp
from sympy.printing.latex import LatexPrinter

from bigtheta.symbolic import markup
from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.markup import bracketed, outermost
from bigtheta.symbolic.ordering import is_letter, ordered

RELATIONS = {"<=": r"\le", ">=": r"\ge", "~": r"\sim", "≈": r"\approx"}
"""Where LaTeX differs from plain text."""
_LONG = 150
"""A numerator of more characters goes beside its fraction, where it can be broken."""


def latex(expr: Expr, variable: Expr | None = None, to: Expr = sp.oo) -> str:
    """LaTeX for an expression. As `variable` tends to `to`, the terms of each sum go from the largest down."""
    return _Printer(variable, to)._print(sp.sympify(expr, strict=True))


def series(terms: Iterable[Expr], remainder: Expr, variable: Expr, to: Expr = sp.oo) -> str:
    """The terms in the order given, and O(remainder) unless that is 0."""
    shown = [latex(term, variable, to) for term in terms if term != 0]
    return _joined(shown + ([f"O{bracketed(latex(remainder, variable, to))}"] if remainder != 0 else [])) or "0"


def limit(variable: Expr, to: Expr) -> str:
    return rf"\qquad ({latex(variable)} \to {latex(to)})"


class _Printer(LatexPrinter):  # type: ignore[misc]
    def __init__(self, variable: Expr | None, to: Expr) -> None:
        super().__init__({"mat_delim": "(", "mat_str": "matrix"})
        self.variable, self.to, self.inline = variable, to, False
        self._written: dict[tuple[Expr, bool], str] = {}

    def _print(self, expr: Expr, **options: str) -> str:
        """Each factor is asked for several times, as its place depends on how it looks."""
        if options or not isinstance(expr, sp.Expr):
            return str(super()._print(expr, **options))
        if (key := (expr, self.inline)) not in self._written:
            self._written[key] = super()._print(expr)
        return self._written[key]

    def script(self, expr: Expr) -> str:
        """For an exponent or an index, where a fraction takes a slash."""
        before, self.inline = self.inline, True
        try:
            return self._print(expr)
        finally:
            self.inline = before

    def factor(self, expr: Expr) -> str:
        tex = self._print(expr)
        return bracketed(tex) if {"+", "-"} & {*outermost(tex)} else tex

    def _print_Add(self, expr: Expr, order: None = None) -> str:
        numbers = [term.as_coeff_Mul(rational=True)[0] for term in expr.args]
        if self.inline and _is_negated(expr):
            return "-" + self.factor(-expr)
        if len({number.q for number in numbers}) == 1 and numbers[0].q > 1 and not expr.has(self.variable or sp.nan):
            whole = sp.Add(*(term * numbers[0].q for term in expr.args))
            return self._print_Mul(sp.Mul(sp.Rational(1, numbers[0].q), whole, evaluate=False))
        return _joined(map(self._term, ordered(expr, self.variable, self.to)))

    def _print_Mul(self, expr: Expr) -> str:
        if len(kept := [factor for factor in expr.args if factor != 1]) == 1 and expr.is_Mul:
            return self._print(kept[0])
        negative, above, below = False, list[Expr](), list[Expr]()
        for factor in (inner for outer in sp.Mul.make_args(expr) for inner in sp.Mul.make_args(outer)):
            base, power = factor.as_base_exp()
            if factor.is_Rational:
                negative ^= bool(factor < 0)
                above, below = [*above, sp.Integer(abs(factor.p))], [*below, sp.Integer(factor.q)]
            elif factor.is_Pow and power == -1 and _is_negated(base):
                negative, below = not negative, [*below, -base]
            elif factor.is_Pow and power.is_Rational and power < 0:
                below.append(base if power == -1 else sp.Pow(base, -power, evaluate=False))
            elif _is_negated(factor):
                negative, above = not negative, [*above, -factor]
            else:
                above.append(factor)
        above, below = ([factor for factor in side if factor != 1] for side in (above, below))
        tall = [f for f in above if below and re.search(r"\\(frac|sum|int|prod|begin)|.{150}", self._print(f))]
        if below and len(above) > 1 and (self.variable is None or not sp.Tuple(*below).has(self.variable)):
            tall += [f for f in above if f.is_Pow and not f.exp.is_Number and f not in tall]
        if below and len(self._product(above)) > _LONG:
            tall += [f for f in above if f.is_Add and f not in tall]
        if not below:
            tex = self._product(above)
        elif self.inline:
            denominator = self._product(below)
            tex = f"{self._product(above)}/{bracketed(denominator) if len(below) > 1 else denominator}"
        else:
            top, bottom = (self._product(side, bare=True) for side in ([f for f in above if f not in tall], below))
            tex = rf"\frac{{{top}}}{{{bottom}}}" + (rf" \, {self._product(tall)}" if tall else "")
        return "-" * negative + tex

    def _print_Pow(self, expr: Expr) -> str:
        base, power = expr.args
        if power.is_Rational and power < 0 and not (base.is_Symbol and power != -1):
            return self._print_Mul(expr)
        if power == sp.S.Half:
            return rf"\sqrt{{{self._print(base)}}}"
        if isinstance(base, sp.log) and power.is_Integer:
            return self._print_log(base, self.script(power))
        return self._raised(base, self.script(power))

    def _print_exp(self, expr: Expr) -> str:
        (argument,) = expr.args
        logarithms = [factor for factor in sp.Mul.make_args(argument) if isinstance(factor, sp.log)]
        if len(logarithms) == 1 and argument.is_Mul and not sp.denom(argument).free_symbols:
            return self._raised(logarithms[0].args[0], self.script(argument / logarithms[0]))
        if len(power := self.script(argument)) < 40:
            return f"e^{{{power}}}"
        return rf"\exp{bracketed(self._print(argument))}"

    def _print_log(self, expr: Expr, exp: str | None = None) -> str:
        argument = self._print(expr.args[0])
        return rf"\log{f'^{{{exp}}}' if exp else ''}" + (
            f" {argument}" if expr.args[0].is_Symbol or argument.isalnum() else bracketed(argument)
        )

    def _print_Symbol(self, expr: Expr, style: str = "plain") -> str:
        return markup.name(expr.name)

    _print_MatrixSymbol = _print_Dummy = _print_Symbol

    def _hprint_Function(self, func: str) -> str:
        return str(super()._hprint_Function(func)) if hasattr(sp, func) else markup.name(func)

    def _print_Integer(self, expr: Expr) -> str:
        return re.sub(r"^(-?)10{5,}$", lambda m: f"{m[1]}10^{{{m[0].count('0')}}}", str(expr))

    def _print_Rational(self, expr: Expr) -> str:
        return self._print_Mul(expr)

    def _print_Abs(self, expr: Expr) -> str:
        return bracketed(self._print(expr.args[0]), r"\lvert", r"\rvert")

    def _print_gamma(self, expr: Expr) -> str:
        return rf"\Gamma{bracketed(self._print(expr.args[0]))}"

    def _print_harmonic(self, expr: Expr) -> str:
        return f"H_{{{self.script(expr.args[0])}}}" + "".join(f"^{{({self.script(m)})}}" for m in expr.args[1:])

    def _print_zeta(self, expr: Expr) -> str:
        return rf"\zeta{bracketed(', '.join(map(self._print, expr.args)))}"

    def _print_Derivative(self, expr: Expr) -> str:
        order = sum(count for _, count in expr.variable_count)
        top = r"\partial" + (f"^{{{order}}}" if order != 1 else "")
        bottom = " ".join(rf"\partial {self._print(x**count)}" for x, count in expr.variable_count)
        if len(function := self._print(expr.expr)) < 30 and not expr.expr.is_Add and r"\frac" not in function:
            inner = bracketed(function) if expr.expr.is_Mul else self.factor(expr.expr)
            return rf"\frac{{{top} {inner}}}{{{bottom}}}"
        return rf"\frac{{{top}}}{{{bottom}}} {bracketed(function, '[', ']')}"

    def _print_Sum(self, expr: Expr) -> str:
        sign = r"\sum" if isinstance(expr, sp.Sum) else r"\prod"
        signs = (f"{sign}_{{{self.script(k)}={self.script(a)}}}^{{{self.script(b)}}}" for k, a, b in expr.limits[::-1])
        return f"{' '.join(signs)} {self.factor(expr.function)}"

    _print_Product = _print_Sum

    def _print_Integral(self, expr: Expr) -> str:
        return str(super()._print_Integral(expr)).replace(r"\limits", "")

    def _print_Piecewise(self, expr: Expr) -> str:
        gap, otherwise = r"\ \text{if}\ " if self.inline else " & ", r"\text{otherwise}"
        rows = [
            self._print(value) + (gap + self._print(holds) if holds != sp.true else f"{gap[:2]} {otherwise}")
            for value, holds in expr.args
        ]
        if self.inline:
            return r"\{" + r";\ ".join(rows) + r"\}"
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def _print_Transpose(self, expr: Expr) -> str:
        return self._raised(expr.arg, r"\top")

    def _print_MatPow(self, expr: Expr) -> str:
        return self._raised(expr.base, self.script(expr.exp))

    _print_Inverse = _print_MatPow

    def _print_Identity(self, expr: Expr) -> str:
        return "I"

    def _print_MatAdd(self, expr: Expr) -> str:
        return _joined(sorted(map(self._print, expr.args), key=lambda tex: (tex.startswith("-"), tex.endswith(" I"))))

    def _print_MatMul(self, expr: Expr) -> str:
        scalar, matrices = expr.as_coeff_matrices()
        lead = "" if scalar == 1 else "-" if scalar == -1 else f"{self.factor(scalar)} "
        return lead + " ".join(map(self.factor, matrices))

    def _term(self, term: Expr) -> str:
        return self.factor(term) if term.is_Add else self._print(term)

    def _raised(self, base: Expr, power: str) -> str:
        tex = self._print(base)
        level = outermost(tex)
        compound = (
            base.is_Mul or base.is_Pow or {" ", "^", "+", "-", "/", "!", "'", r"\frac", r"\log", r"\,"} & {*level}
        )
        return f"{bracketed(tex) if compound else tex}^{{{power}}}"

    def _product(self, factors: list[Expr], *, bare: bool = False) -> str:
        if len(factors) == 1 and bare:
            return self._print(factors[0])
        roots = [f for f in factors if f.is_Pow and f.exp == sp.S.Half and f.base.is_nonnegative]
        if len(roots) > 1:
            root = sp.Pow(sp.Mul(*(f.base for f in roots)), sp.S.Half, evaluate=False)
            factors = [f for f in factors if f not in roots] + [root]
        product, before = "", None
        for left, factor in enumerate(sorted(factors, key=self._place), 1 - len(factors)):
            reaches = left and isinstance(factor, sp.Sum | sp.Product)  # it would take in the factors after it
            tex = bracketed(self._print(factor)) if reaches else self.factor(factor)
            # Neither a number after a letter, nor a bracket that could be taken for a function's argument.
            named = before is not None and (before.is_NumberSymbol or (is_letter(before) and not before.is_Symbol))
            gap = r" \cdot " if tex[0].isdigit() else r" \, " if named and tex.startswith(("(", r"\left(")) else " "
            product, before = f"{product}{gap}{tex}" if product else tex, factor
        return product or "1"

    def _place(self, factor: Expr) -> tuple[int, bool, str]:
        """Numbers, letters and their powers, brackets, powers with a symbolic exponent, functions, and sums last."""
        base, power = factor.as_base_exp()
        tex = self._print(base)
        letter = base.is_Atom or (is_letter(base) and not {"(", "[", " ", r"\langle"} & {*outermost(tex)})
        if factor.is_Number or not factor.is_commutative:
            return (0 if factor.is_Number else 10), False, ""
        if isinstance(base, sp.Sum | sp.Product | sp.Integral | sp.Derivative | sp.log):
            rank = 8 if isinstance(base, sp.log) else 9
        elif not power.is_Number:
            rank = 5 if letter else 6
        else:
            rank = 1 if base.is_NumberSymbol or base.func is sp.binomial else 2 if letter else 3 if base.is_Add else 4
        long = base.is_Add and len(tex) > 50
        return 7 if long else rank, base.is_Function or not tex.startswith("\\"), tex.swapcase() if letter else ""


def _is_negated(expr: Expr) -> bool:
    """A sum with a minus before each term."""
    return bool(expr.is_Add and all(term.as_coeff_Mul()[0].is_negative for term in expr.args))


def _joined(terms: Iterable[str]) -> str:
    return "".join(tex if not k else f" - {tex[1:]}" if tex[0] == "-" else f" + {tex}" for k, tex in enumerate(terms))
