"""The history: one line of JSON for each problem, only ever appended to."""

import json
import os
from collections import Counter
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from exercises.engine.difficulty import Difficulty
from exercises.errors import counted
from stepmark.practice.recipe import Recipe
from stepmark.practice.tally import Tally

VERSION = 1
FILE_NAME = "history.jsonl"

_EARLIEST, _LATEST = datetime(1970, 1, 2, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)


class Attempt(BaseModel):
    """docs/reference/drill-history.md describes each field. Unknown fields are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    version: Literal[1]
    time: Annotated[AwareDatetime, Field(gt=_EARLIEST, lt=_LATEST)]
    kind: str
    file: str | None = None
    seed: int
    difficulty: Difficulty
    options: dict[str, str] = {}
    exam: bool = False
    score: Annotated[float, Field(ge=0, le=1)] | None
    hints: int = 0
    mistakes: dict[str, str] = {}
    titles: dict[str, str] = {}
    avoided: tuple[str, ...] = ()

    @classmethod
    def of(cls, recipe: Recipe, tally: Tally, time: datetime, exam: bool = False) -> "Attempt":
        return cls(
            version=1,
            time=time.replace(microsecond=0),
            kind=recipe.kind.name,
            file=recipe.source if recipe.source != recipe.kind.name else None,
            seed=recipe.seed,
            difficulty=recipe.difficulty,
            options=dict(recipe.options),
            exam=exam,
            score=None if tally.score is None else round(tally.score, 4),
            hints=tally.hints,
            mistakes=tally.mistakes,
            titles=tally.titles,
            avoided=tuple(sorted(tally.avoided - tally.mistakes.keys())),
        )


def history_path() -> Path:
    if home := os.environ.get("STEPMARK_HOME"):
        return Path(home).expanduser() / FILE_NAME
    from platformdirs import user_data_path

    return user_data_path("stepmark", appauthor=False) / FILE_NAME


class History:
    """No fault in the file stops a drill: `warn` is told, and the drill goes on."""

    def __init__(self, path: Path, known: Collection[str], warn: Callable[[str], None]) -> None:
        self.path, self.warn = path, warn
        self.attempts: list[Attempt] = []
        self.is_saving = True
        try:
            self._load(path.read_bytes(), known)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            warn(f"{path}: {error.strerror}. The drill starts without your history.")

    def _load(self, content: bytes, known: Collection[str]) -> None:
        skipped = Counter[str]()
        # A crash can leave zero bytes where a line should be, and an editor a byte order mark.
        for line in content.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b"").splitlines():
            try:
                attempt = Attempt.model_validate_json(line)
            except ValidationError:
                if line.strip():
                    skipped["from a newer stepmark" if _is_newer(line) else "damaged"] += 1
                continue
            if attempt.kind in known or attempt.file:
                self.attempts.append(attempt)
            else:
                skipped["of a kind that is not installed"] += 1
        self.attempts.sort(key=lambda attempt: attempt.time)
        if skipped:
            causes = ", ".join(f"{count} {cause}" for cause, count in skipped.items())
            lines = counted(skipped.total(), "line")
            self.warn(f"{self.path}: skipped {lines} ({causes}). The rest of your history is used.")

    def add(self, attempt: Attempt) -> None:
        self.attempts.append(attempt)
        try:
            self._append(json.dumps(attempt.model_dump(mode="json", exclude_defaults=True)))
        except OSError as error:
            if self.is_saving:
                self.warn(
                    f"{self.path}: {error.strerror}. This drill is not being saved. "
                    "Set STEPMARK_HOME to a folder that you can write to."
                )
            self.is_saving = False

    def _append(self, line: str) -> None:
        """In one write to the end of the file, so that two drills cannot mix their lines."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b", buffering=0) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            is_torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * is_torn + line.encode() + b"\n")


def _is_newer(line: bytes) -> bool:
    try:
        return bool(json.loads(line)["version"] > VERSION)
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
