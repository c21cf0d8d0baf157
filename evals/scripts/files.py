"""Scripts as YAML, one to a document."""

from collections.abc import Iterable

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from evals.rubric import explain
from evals.rubric_file import RubricFileError
from evals.rubric_file.document import read_documents
from evals.rubric_file.writing import as_yaml
from evals.scripts.script import Script

MAX_SCRIPTS = 500


def parse(data: bytes) -> list[Script]:
    scripts: list[Script] = []
    for document in read_documents(data):
        is_list = isinstance(document.value, list)
        for index, entry in enumerate(document.value if is_list else [document.value]):
            try:
                scripts.append(Script.model_validate(entry))
            except ValidationError as error:
                problem = error.errors()[0]
                line = document.line(((index,) if is_list else ()) + problem["loc"])
                raise RubricFileError(f"Line {line}: {in_words(problem)}.") from None
    if not 1 <= len(scripts) <= MAX_SCRIPTS:
        raise RubricFileError(f"A file must hold 1 to {MAX_SCRIPTS} scripts.")
    if len({script.name.casefold() for script in scripts}) < len(scripts):
        raise RubricFileError("Two of its scripts have the same name.")
    return scripts


def in_words(problem: ErrorDetails) -> str:
    """It names the key within a turn, and not the list of turns."""
    place = problem["loc"][2:] if problem["loc"][:1] == ("turns",) else ()
    if problem["type"] == "extra_forbidden":
        return f"there is no key {problem['loc'][-1]}"
    return explain({**problem, "loc": place or problem["loc"]}).removeprefix("it: ")


def dump(scripts: Iterable[Script]) -> str:
    documents = []
    for script in scripts:
        fields = script.model_dump(mode="json", exclude_defaults=True)
        fields["turns"] = [{"user": step["user"]} | step for step in fields["turns"]]
        documents.append({"name": script.name, "goal": script.goal} | fields)
    return as_yaml(documents)
