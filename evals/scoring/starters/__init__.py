"""For each answer to "what goes wrong?", the smallest rubric that fits."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from evals import rubric_file
from evals.conversation import RawConversation
from evals.rubric_file import RubricFile


@dataclass(frozen=True)
class Starter:
    key: str
    problem: str
    symptom: str
    adapt: str  # What to change before it fits your bot.
    does_not_prove: str
    file: RubricFile[RawConversation]


@cache
def starters() -> tuple[Starter, ...]:
    folder = files(__package__)
    rubrics = {one.name: one for one in rubric_file.parse((folder / "rubrics.yaml").read_bytes())}
    problems = yaml.safe_load((folder / "problems.yaml").read_bytes())
    return tuple(Starter(file=rubrics[entry.pop("rubric")], **entry) for entry in problems)
