"""Help with a mistyped name."""

import difflib
from collections.abc import Collection


def suggestion(name: str, known: Collection[str], command: str = "list") -> str:
    """The end of an error message: the nearest of the known names, or else the command that shows them."""
    close = [k for k in known if k.lower().endswith(f"/{name.lower()}")] or difflib.get_close_matches(name, known)
    return f"; did you mean {' or '.join(close)}?" if close else f"; `bigtheta {command}` shows them all"
