"""The lessons in order, and copies of their notebooks."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from bigtheta.numeric.suggestions import suggestion


class Lesson(NamedTuple):
    number: int
    name: str
    title: str

    @property
    def file_name(self) -> str:
        return f"lesson{self.number}_{self.name}.py"

    def copy_to(self, folder: Path) -> Path:
        """Never over a file that is there."""
        path = folder / self.file_name
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as copy:
                copy.write((files(__package__) / "notebooks" / self.file_name).read_bytes())
        except OSError as error:
            raise ValueError(f"{error.filename}: {error.strerror}") from error
        return path


LESSONS = (
    Lesson(1, "fits", "Why a log-log fit and a truncated sum mislead"),
    Lesson(2, "edge", "Gradient descent on a power law, and the stability edge"),
    Lesson(3, "transfer", "Fast transfer: aₙ, bₙ and cₙ"),
    Lesson(4, "words", "Bias and fluctuation: words and Wick pairings"),
    Lesson(5, "resolvent", "Marchenko-Pastur and the coefficients a, b, c"),
    Lesson(6, "plasticity", "Stability against plasticity: why T/ln T"),
    Lesson(7, "mistake", "Find the mistake in Corollary 4"),
)


def find(key: str) -> Lesson:
    """By number or by name."""
    known = {name: lesson for lesson in LESSONS for name in (str(lesson.number), lesson.name)}
    if key.lower() not in known:
        raise ValueError(f"there is no lesson {key!r}{suggestion(key, known, 'lessons')}")
    return known[key.lower()]
