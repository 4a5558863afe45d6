"""One student's result, stored as soon as it is known so that a run can resume."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

GRADED = "graded"


@dataclass
class Result:
    """What running a submission showed. Marks by hand are kept apart from it, in `marks`."""

    digest: str  # of the files, the key and the grader: while it is unchanged, so is the result
    status: str
    file: str = ""
    states: dict[str, str] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    figures: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # reasons for the instructor to look
    code: dict[str, str] = field(default_factory=dict)  # the student's own cells for each question, as typed
    images: dict[str, dict[str, str]] = field(default_factory=dict)  # pasted into a written answer: name -> data URL
    # For the instructor alone, since they tell of hidden checks:
    failed: dict[str, str] = field(default_factory=dict)  # "check" or "hidden", for a question that failed one
    findings: dict[str, str] = field(default_factory=dict)  # what that check said

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self)).encode())

    @classmethod
    def load(cls, path: Path) -> "Result":
        return cls(**json.loads(path.read_bytes()))


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.replace(path)
