"""Every public method of `Continual`, and the functions beside it: small, large, and at ten times the usual size."""

from functools import partial

import numpy as np
from timing import call_row

from bigtheta import Continual
from bigtheta.numeric.brackets.strength import lambda_bracket
from bigtheta.numeric.continual.finite_size import finite_coefficients
from bigtheta.numeric.continual.scheme import simulate_scheme, task_update

PARAMETERS = "0.37", "2.3", "0.41", "5.9", "0.13"
TASKS, LAM = Continual(*PARAMETERS), "7.7"
LAMS = np.geomspace(1e-2, 1e3, 64)


def normal(*shape):
    return np.random.default_rng(0).standard_normal(shape)


def rows():
    for T, digits in (("17", 15), ("1e100", 100), ("1e100", 1000)):
        calls = dict.fromkeys(("coefficients", "risk_limit", "excess_limit"), (LAM,))
        for name, arguments in (calls | {"risk": (LAM, T), "excess_risk": (LAM, T), "lambda_opt": (T,)}).items():
            what = f"`Continual.{name}`, {f'T = {T}, ' * (T in arguments)}{digits} digits"
            yield call_row(what, partial(getattr(TASKS, name), *arguments, digits=digits))
        yield call_row(
            f"`lambda_bracket`, T = {T}, {digits} digits", partial(lambda_bracket, *PARAMETERS, T, digits=digits), 1
        )
    for T, d in ((20, 50), (1000, 500), (10**4, 500), (1000, 5000), (10**6, 3)):
        yield call_row(f"`Continual.sequence_risk`, T = {T}, d = {d}", partial(TASKS.sequence_risk, LAM, normal(T, d)))
    for n, d in ((30, 50), (300, 500), (500, 300)):
        update = partial(task_update, normal(n, d), normal(n), normal(d), LAMS)
        yield call_row(f"`task_update`, n = {n}, d = {d}, 64 λ", update)
    for n, d, T, runs in ((30, 50, 100, 20), (30, 50, 1000, 20), (30, 50, 100, 200), (300, 500, 100, 1)):
        simulate = partial(simulate_scheme, normal(T, d), LAMS, n=n, runs=runs, seed=0)
        yield call_row(f"`simulate_scheme`, n = {n}, d = {d}, T = {T}, 64 λ, runs = {runs}", simulate, 1)
    for n, d, draws in ((30, 50, 1000), (30, 50, 10_000), (300, 500, 1000)):
        estimate = partial(finite_coefficients, n, d, LAMS, draws=draws, seed=0)
        yield call_row(f"`finite_coefficients`, n = {n}, d = {d}, 64 λ, {draws} draws", estimate, 1)
