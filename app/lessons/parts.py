"""What a lesson is made of before its exercises: a prediction, and experiments with sliders."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from matplotlib.figure import Figure


@dataclass(frozen=True)
class Prediction:
    """Each option stands for a number. The right one is the nearest to what `measure` gives."""

    question: str
    options: Mapping[str, float]
    measure: Callable[[], float]

    def right(self) -> str:
        value = self.measure()
        return min(self.options, key=lambda option: abs(self.options[option] - value))


class Slider(NamedTuple):
    label: str
    steps: Sequence[float]
    start: float


@dataclass(frozen=True)
class Experiment:
    """`draw(left, right, **values)` fills two panels, and gives in Markdown what they show."""

    sliders: Mapping[str, Slider]
    draw: Callable[..., str]

    @property
    def start(self) -> dict[str, float]:
        return {name: slider.start for name, slider in self.sliders.items()}

    def run(self, values: Mapping[str, object]) -> tuple[bytes, str]:
        """The picture as PNG, and its caption. The margins are fixed, as a layout engine would draw it all twice."""
        figure = Figure(figsize=(9, 3.6))
        panels = figure.subplots(
            1, 2, gridspec_kw={"left": 0.085, "right": 0.98, "bottom": 0.14, "top": 0.91, "wspace": 0.27}
        )
        caption = self.draw(*panels, **values)
        for axes in panels:
            axes.spines[["top", "right"]].set_visible(False)
            axes.title.set_fontsize(11)
            if axes.get_legend_handles_labels()[0]:
                axes.legend(fontsize=9, framealpha=0.9, edgecolor="none")
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=130, pil_kwargs={"compress_level": 1})
        return picture.getvalue(), caption


def experiment(**sliders: Slider) -> Callable[[Callable[..., str]], Experiment]:
    return lambda draw: Experiment(sliders, draw)


def evenly(first: float, last: float, step: float) -> list[float]:
    return [round(first + k * step, 6) for k in range(round((last - first) / step) + 1)]


def decades(first: float, last: float) -> list[float]:
    """1, 2, 5, 10, 20, … within the range."""
    steps = (k * 10**e if e >= 0 else k / 10**-e for e in range(-6, 13) for k in (1, 2, 5))
    return [step for step in steps if first <= step <= last]
