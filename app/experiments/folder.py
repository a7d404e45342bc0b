"""The output folder: a sweep's finished cells, and the files that it may replace."""

import hashlib
import json
import os
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

from bigtheta.experiments.record import Row
from bigtheta.experiments.sweep import Sweep, contents, digest

SUFFIXES = ("png", "pdf", "csv", "json")


class Folder:
    """Under .cells/ each sweep has a folder with its cells, and a receipt for each file that it has written."""

    def __init__(self, out: Path, sweep: Sweep, *, force: bool) -> None:
        stem = sweep.experiment.name.replace("/", "-")
        self.paths = {suffix: out / f"{stem}.{suffix}" for suffix in SUFFIXES}
        self._kept = out / ".cells" / f"{stem}-{sweep.identity}"
        self._force = force
        self._inputs = [value for value in sweep.values.values() if isinstance(value, Path)]
        self._refuse_to_overwrite()
        self._kept.mkdir(parents=True, exist_ok=True)

    def recall(self, cell: Row) -> list[Row] | None:
        """The rows of a finished cell. One that is damaged counts as unfinished."""
        try:
            rows: list[Row] = json.loads(self._place(cell).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return rows

    def keep(self, cell: Row, rows: Sequence[Row]) -> None:
        self._write(self._place(cell), json.dumps(rows).encode())

    def publish(self, files: Mapping[str, bytes]) -> None:
        self._refuse_to_overwrite()  # a file may have appeared while the sweep ran
        for suffix, data in files.items():
            self._receipt(hashlib.sha256(data).hexdigest()).touch()
            self._write(self.paths[suffix], data)

    def _refuse_to_overwrite(self) -> None:
        for path in filter(Path.exists, self.paths.values()):
            if path.is_dir() or any(path.samefile(source) for source in self._inputs):
                raise ValueError(f"{path} is a folder or an input, which no result replaces: choose another --out")
            if not self._force and not self._receipt(contents(path)).exists():
                raise ValueError(
                    f"{path} exists, and was edited or made with other parameters, seed, inputs or versions: "
                    "choose another --out, or replace it with --force"
                )

    def _place(self, cell: Row) -> Path:
        return self._kept / f"{digest(cell)}.json"

    def _receipt(self, sha256: str) -> Path:
        return self._kept / f"{sha256}.written"

    def _write(self, path: Path, data: bytes) -> None:
        """All of it or nothing, whenever the process dies."""
        draft = self._kept / f"{uuid.uuid4().hex}.draft"
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
