"""The CPU time from a slider's move to its picture: the worst over every combination of the sliders' ends."""

import importlib
import itertools
import time

from bigtheta.lessons.catalogue import LESSONS
from bigtheta.lessons.parts import Experiment


def cpu(experiment, values):
    start = time.process_time()
    experiment.run(values)
    return time.process_time() - start


def rows():
    for lesson in LESSONS:
        for name, experiment in vars(importlib.import_module(f"bigtheta.lessons.topics.{lesson.name}")).items():
            if isinstance(experiment, Experiment):
                first = cpu(experiment, experiment.start)
                ends = itertools.product(*((s.steps[0], s.steps[-1]) for s in experiment.sliders.values()))
                times = [(cpu(experiment, dict(zip(experiment.sliders, end, strict=True))), end) for end in ends]
                worst, where = max(times)
                yield f"lesson {lesson.number}, {name}", worst, None, None, None, f"at {where}; {first:.2f} s at first"
