"""The sliders and letters that several lessons have."""

from bigtheta.checks.domain import Where
from bigtheta.lessons.exercises import named
from bigtheta.lessons.parts import Slider, evenly
from bigtheta.symbolic.transfer.symbols import T, alpha, beta, rho

CAPACITY = Slider(r"spectrum $\alpha$", evenly(1.25, 3, 0.25), 2)
SOURCE = Slider(r"target $\beta$", evenly(1.25, 5, 0.25), 2)
POWER_LAW_LETTERS = named(T, alpha, beta, rho=rho)
POWER_LAWS: Where = {(alpha, beta): [("1.7", "1.3"), ("2.3", "5.9"), ("3.1", "2.2")]}
"""At which answers are tested: with no coincidence among α, β and ρ."""

ASPECT_RATIO = Slider(r"samples per dimension $\alpha$", evenly(0.1, 1, 0.1), 0.5)
LABEL_NOISE = Slider("label noise $v_z$", evenly(0, 4, 0.5), 1)
SIGNAL = Slider("signal $W$", evenly(0, 4, 0.5), 1)
TEACHER_VARIANCE = Slider("teacher variance $S$", evenly(0, 4, 0.5), 1)
