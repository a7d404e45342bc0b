"""From the tree of a formula to sympy. Only the vocabulary can be called, and no exact number may grow past a limit."""

import difflib
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

import mpmath
import sympy as sp

from bigtheta.symbolic.algebra.ratio import Expr
from bigtheta.symbolic.patience import patience
from bigtheta.symbolic.summation import opaque
from bigtheta.symbolic.text.syntax import Node, Reader, Unreadable
from bigtheta.symbolic.text.vocabulary import ALIASES, CONSTANTS, COUNTED, FUNCTIONS, OPERATORS

MAX_DIGITS = 4000
MAX_COUNT = 200
"""Of a number at which a function such as the factorial is worked out exactly."""
SECONDS = 3
_MAX_BITS = MAX_DIGITS * 3.3219
_TOO_LARGE = f"this needs a number of more than {MAX_DIGITS:,} digits"
_CONSTANT = {sp.Sum: opaque.Sum, sp.Product: opaque.Product, sp.Integral: opaque.Integral}
"""sympy would decide a Max, an Abs or a floor of its own kind from a numerical value that may be far off."""


def read_formula(text: str, symbols: Mapping[str, Expr] | None = None) -> Expr:
    """The expression that `text` writes. A name that is no constant, and not in `symbols`, is a real parameter."""
    reader = Reader(text)
    tree = reader.expression()
    reader.finish()
    return build(tree, symbols or {})


def build(node: Node, symbols: Mapping[str, Expr]) -> Expr:
    """The expression of a tree. sympy evaluates constants as it goes, which can fail in many ways or take for ever."""
    with patience(SECONDS, node.error("a constant in this formula takes too long to evaluate")):
        return _built(node, symbols)


def _built(node: Node, symbols: Mapping[str, Expr]) -> Expr:
    try:
        return _value(node, symbols)
    except Unreadable:
        raise
    except (ValueError, TypeError, ArithmeticError, RecursionError, mpmath.libmp.NoConvergence) as error:
        raise node.error(f"{node} cannot be evaluated at these arguments") from error


def _value(node: Node, symbols: Mapping[str, Expr]) -> Expr:
    if node.kind == "number":
        return _number(node)
    if node.kind == "name":
        if node.text == "oo":
            raise node.error("oo can only be a limit of a sum, a product or an integral")
        return symbols.get(node.text, CONSTANTS.get(node.text, sp.Symbol(node.text, real=True)))
    if node.kind == "tuple":
        raise node.error("a list in brackets can only give the range of a sum, a product or an integral")
    if operator := operator_of(node):
        return _bound(operator, node, node.children[1:], symbols)
    if node.kind == "call":
        value = _call(node, symbols)
    else:
        value = _operation(node, [_built(child, symbols) for child in node.children])
    if value in (sp.oo, -sp.oo) or value.has(sp.zoo, sp.nan):
        raise node.error("this has no finite value")
    if any(_bits(number) > _MAX_BITS for number in value.atoms(sp.Rational)):
        raise node.error(_TOO_LARGE)
    return value


def operator_of(node: Node) -> Expr | None:
    """Sum, Product or Integral, if the node is one."""
    return OPERATORS.get(ALIASES.get(node.text, node.text)) if node.kind == "call" else None


def _number(node: Node) -> Expr:
    digits, _, exponent = node.text.lower().partition("e")
    if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise node.error(_TOO_LARGE)
    return sp.Rational(*Fraction(Decimal(node.text)).as_integer_ratio())


def _operation(node: Node, operands: list[Expr]) -> Expr:
    match node.text:
        case "+":
            return sp.Add(*operands)
        case "*":
            return sp.Mul(*operands)
        case "-":
            return -operands[0]
        case "/":
            return 1 / operands[0]
    _check_power(node, *operands)
    return operands[0] ** operands[1]


def _call(node: Node, symbols: Mapping[str, Expr]) -> Expr:
    name = ALIASES.get(node.text, node.text)
    if name not in FUNCTIONS:
        close = difflib.get_close_matches(name, [*FUNCTIONS, *OPERATORS], n=1, cutoff=0.75)
        hint = f"did you mean {close[0]}?" if close and len(name) > 1 else "a product needs *"
        raise node.error(f"{node} is not a known function; {hint}")
    function, counts = FUNCTIONS[name]
    if len(node.children) not in counts:
        allowed = (
            f"{counts[0]} to {counts[-1]} arguments" if counts[1:] else f"{counts[0]} argument{'s' * (counts[0] > 1)}"
        )
        raise node.error(f"{node.text} takes {allowed}, not {len(node.children)}")
    arguments = [_built(child, symbols) for child in node.children]
    for place, argument in enumerate(arguments):
        if place in COUNTED.get(name, ()) and argument.is_Rational and max(abs(argument), argument.q) > MAX_COUNT:
            raise node.children[place].error(f"{node.text} takes numbers up to {MAX_COUNT} here")
        _check_size(node, argument)
    if name in ("exp", "expm1"):
        _check_power(node, sp.E, arguments[0])
    if name == "LambertW" and arguments[1:] not in ([], [0], [-1]):
        raise node.error("the real branches of LambertW are 0 and -1")
    return function(*arguments)


def _bound(operator: Expr, node: Node, ranges: tuple[Node, ...], symbols: Mapping[str, Expr]) -> Expr:
    """As in sympy, the last range is the outermost. An index runs over the whole numbers between its limits."""
    if not ranges or not all(
        r.kind == "tuple" and len(r.children) == 3 and r.children[0].kind == "name" for r in ranges
    ):
        raise node.error(f"write {node.text}(term, (k, first, last))")
    index, *ends = ranges[-1].children
    if index.text in symbols or index.text == "oo":
        raise index.error(f"{index} is already in use here; give the index another name")
    low, high = (_limit(end, symbols) for end in ends)
    if low.is_infinite and low == high:
        raise index.error(f"the range of {index.text} starts and ends at {low}")
    if operator is sp.Integral:
        positive = low.is_extended_nonnegative and high.is_extended_nonnegative
        symbol = sp.Symbol(index.text, positive=True) if positive else sp.Symbol(index.text, real=True)
    else:
        if (high - low).is_extended_negative:
            raise index.error(f"the range of {index.text} runs backwards")
        low, high = sp.ceiling(low), sp.floor(high)
        sign = {"positive": True} if low.is_positive else {"nonnegative": True} if low.is_nonnegative else {}
        symbol = sp.Symbol(index.text, integer=True, **sign)
    inner = {**symbols, index.text: symbol}
    term = _bound(operator, node, ranges[:-1], inner) if ranges[:-1] else _built(node.children[0], inner)
    whole = operator(term, (symbol, low, high))
    return whole if whole.free_symbols & {*symbols.values()} else _CONSTANT[operator](*whole.args)


def _limit(node: Node, symbols: Mapping[str, Expr]) -> Expr:
    texts = [part.text for part in node.walk()]
    if texts in (["oo"], ["+", "oo"], ["-", "oo"]):
        return -sp.oo if "-" in texts else sp.oo
    limit = _built(node, symbols)
    _check_size(node, limit)
    if limit.has(sp.I):
        raise node.error("a limit must be real")
    return limit


def _check_power(node: Node, base: Expr, exponent: Expr) -> None:
    """sympy multiplies out (2x)^c and exp(c log 2) at once, however large c is."""
    _check_size(node, exponent)
    base, own = base.as_base_exp()
    for term in sp.Add.make_args(exponent * own):
        count, rest = term.as_coeff_Mul()
        raised = [base] * (rest == 1) + [log.args[0] for log in rest.atoms(sp.log)] * (base == sp.E)
        numbers = [factor.as_base_exp() for product in raised for factor in sp.Mul.make_args(product)]
        if any(b.is_Rational and e.is_Rational and abs(count * e) * (_bits(b) - 1) > _MAX_BITS for b, e in numbers):
            raise node.error(_TOO_LARGE)


def _check_size(node: Node, argument: Expr) -> None:
    """Even to find the sign of a function of a constant, sympy needs all the constant's digits."""
    for power in argument.atoms(sp.Pow, sp.exp):
        if power.is_number and not power.has(*OPERATORS.values()):
            size = abs(power.evalf(5))
            if size.is_Float and size > 10**MAX_DIGITS:
                raise node.error(_TOO_LARGE)


def _bits(number: Expr) -> int:
    return int(max(abs(number.p), number.q).bit_length())
