"""From a summand, seen from one end, to the callables of a numeric ray."""

from functools import cache, lru_cache
from typing import NamedTuple

import sympy as sp
from flint import acb, arb

from bigtheta.checks.evaluation.closures import FAST, Scope, compiled, cost
from bigtheta.checks.evaluation.guides import derivative, guides, is_elementary
from bigtheta.checks.evaluation.nodes import Either
from bigtheta.checks.evaluation.shifts import shifted
from bigtheta.checks.evaluation.stable import stable
from bigtheta.checks.evaluation.waves import Waves, alternating, decomposed, oscillators, recombined
from bigtheta.numeric.summation.rays import Function, Ray, Twist, Wave
from bigtheta.symbolic.algebra.ratio import Expr

_SLOW = 0.125
"""Up to this many radians a step, a wave is summed as a smooth function."""


class View(NamedTuple):
    """A summand in a variable that runs inwards from an end: from 0 in an integral, and from 1 in a sum."""

    body: Expr
    plain: Expr
    """The same without the rewriting that makes it accurate near the end."""
    y: Expr


@lru_cache(maxsize=1024)
def seen_from(body: Expr, index: Expr, end: Expr, side: int, *, discrete: bool) -> View:
    y = sp.Dummy(index.name, positive=True)
    origin, step = (end, side * (y - 1)) if discrete else (end, side * y)
    if discrete and end.is_number and side > 0:
        origin, step = sp.S.Zero, end + step
    forms = shifted(body, index, origin, step), shifted(body, index, sp.S.Zero, origin + step)
    if discrete and origin != 0 and forms[0] == forms[1]:  # a range may stop one short of where the terms are singular
        forms = shifted(body, index, end - side, side * y), forms[1]
    if body.func in (sp.re, sp.im):
        part = forms[1].args[0].as_real_imag()[body.func is sp.im]
        forms = forms if part.has(sp.re, sp.im, sp.arg, sp.atan2) else (part, part)
    near, plain = (alternating(form, y) if discrete else form for form in forms)
    return View(near, plain, y)


def rays(view: View, length: arb | None, scope: Scope, *, discrete: bool) -> list[Ray]:
    """One ray; but in a long sum, each wave of a constant, high frequency is a ray of its own."""
    plain, _, buried = oscillators(view.body, view.y)
    if not discrete or not plain or buried or (length is not None and length < 100):
        return [_ray(view, length, scope, discrete)]
    y, twisted, changed = view.y, [], False
    slow: Waves = {}
    for phase, (a, b) in _waves(view.body, plain).items():
        frequency = derivative(phase, y) if is_elementary(phase, y) else y
        if not frequency.has(y) and abs(step := scope.constant(frequency, 1280)) > _SLOW:
            turns = (step / (2 * arb.pi()) + 0.5).mid().floor()
            changed, phase = True, phase - 2 * sp.pi * int(turns.unique_fmpz()) * y if abs(turns) < 2**60 else phase
            if abs((step / 2).sin()) > _SLOW / 2:
                twisted += [(g, phase - lag) for g, lag in ((a, 0), (b, sp.pi / 2)) if g != 0]
                continue
        c, d = slow.get(phase, (0, 0))
        slow[phase] = a + c, b + d
    if not changed:
        return [_ray(view, length, scope, discrete)]
    parts = [(g, Twist(_turn(phase, y, scope), _turn(derivative(phase, y), y, scope))) for g, phase in twisted]
    rest = recombined(slow)
    return [_ray(View(g, g, y), length, scope, True, twist) for g, twist in [*parts, (rest, None)] if g != 0]


def _ray(view: View, length: arb | None, scope: Scope, discrete: bool, twist: Twist | None = None) -> Ray:
    body, y = view.body, view.y
    form = stable(body) if body == view.plain else Either(stable(body), stable(view.plain))
    knees, edges, angles, slopes, smooth = guides(body, y)
    plain, inner, buried = oscillators(body, y)
    envelope = compiled(form, y, scope, blurred=True) if plain or buried else None
    arguments = {stable(node.args[-1]) for node in buried}
    split = None
    if envelope and plain and smooth and twist is None and all(is_elementary(node.args[-1], y) for node in plain):
        split = _Split(body, y, scope, envelope, discrete)
    arguments |= set() if split else {stable(node.args[-1]) for node in inner}
    phases = [phase for phase in _waves(body, plain) if phase.has(y)] if split else []
    return Ray(
        compiled(form, y, scope),
        length,
        discrete,
        knees=[compiled(knee, y, scope, blurred=True) for knee in knees],
        edges=[compiled(edge, y, scope, blurred=True) for edge in edges],
        angles=[compiled(angle, y, scope) for angle in angles if angle in arguments],
        slopes=[compiled(slope, y, scope, blurred=True) for slope in slopes],
        ticks=[compiled(stable(node.args[0]), y, scope) for node in sorted(inner, key=sp.default_sort_key)],
        frequencies=[compiled(stable(derivative(phase, y)), y, scope, blurred=True) for phase in phases],
        envelope=split.envelope if split else envelope,
        waves=split.waves if split else None,
        twist=twist,
        smooth=smooth,
        decisive=not (
            buried or inner or len(phases) > 1 or (plain and discrete) or body.has(sp.I, sp.frac) or _signed(body)
        ),
        scale=scope.scale(body, y),
        cost=cost(form, y),
    )


def _signed(body: Expr) -> bool:
    return any(power.base.is_negative for power in body.atoms(sp.Pow) if not power.exp.is_number)


_waves = lru_cache(maxsize=1024)(decomposed)


def _turn(phase: Expr, y: Expr, scope: Scope) -> Function:
    angle = compiled(stable(phase), y, scope)
    return lambda x: acb(*angle(x).sin_cos()[::-1])


class _Split:
    """The waves of a summand. Only those oscillators are taken out whose arguments are large where it is asked."""

    def __init__(self, body: Expr, y: Expr, scope: Scope, blurred: Function, discrete: bool) -> None:
        self.body, self.y, self.scope, self.blurred, self.discrete = body, y, scope, blurred, discrete
        self.plain, self.inner, self.buried = kinds = oscillators(body, y)
        self.arguments = {
            node: [compiled(stable(argument), y, scope) for argument in node.args] for kind in kinds for node in kind
        }
        self.built = cache(self._built)

    def waves(self, *places: arb) -> list[Wave]:
        if any(self._is_fast(node, x) for node in self.buried for x in places):
            return []
        if not all(abs(self.arguments[node][0](x)) < FAST for node in self.inner for x in places):
            return []
        chosen = frozenset(node for node in self.plain if all(self._is_fast(node, x) for x in places))
        return self.built(chosen) if chosen else []

    def envelope(self, x: arb) -> arb:
        """By van der Corput's lemma, a wave counts for its amplitude over its frequency."""
        waves = self.waves(x)
        frequencies = [abs(wave.frequency(x)) for wave in waves]
        if not waves or (self.discrete and not all(frequency < 2 for frequency in frequencies)):
            return self.blurred(x)
        return sum(abs(wave.amplitude(x)) / (1 + x * w / 4) for wave, w in zip(waves, frequencies, strict=True))

    def _is_fast(self, node: Expr, x: arb) -> bool:
        *orders, argument = (function(x) for function in self.arguments[node])
        return bool(argument > 3 + 2 * abs(orders[0])) if orders else not abs(argument) < 3

    def _built(self, chosen: frozenset[Expr]) -> list[Wave]:
        waves: Waves = _waves(self.body, chosen)
        return [self._wave(phase, *pair) for phase, pair in waves.items()]

    def _wave(self, phase: Expr, a: Expr, b: Expr) -> Wave:
        cosine, sine, frequency = (compiled(stable(f), self.y, self.scope) for f in (a, b, derivative(phase, self.y)))
        turn = _turn(phase, self.y, self.scope)

        def amplitude(x: arb) -> acb:
            return acb(cosine(x), -sine(x))

        return Wave(amplitude, turn, frequency, lambda x: (amplitude(x) * turn(x)).real)
