"""From YAML to rubrics, or to an error that says where and why."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
)

from evals.conversation import Metadata, RawConversation
from evals.readers import UnreadableError, read_messages
from evals.readers.formats import promptfoo
from evals.rubric import DEFAULT_KIND, KINDS, explain
from evals.rubric_file.document import Document, identifier, read_documents
from evals.rubric_file.values import Example, Expectation, RubricFile, RubricFileError
from evals.value import Value

MAX_RUBRICS = 500
MAX_EXAMPLES = 500

Path = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


class _Heading(Value):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    examples: list[Any] = Field(default=[], max_length=MAX_EXAMPLES)


class _Example(Value):
    expect: Annotated[Expectation, BeforeValidator(lambda word: identifier(str(word)))]
    note: str = Field(default="", max_length=4000)
    evidence: tuple[NonNegativeInt, ...] = ()
    model_written: bool = False
    id: str = ""
    metadata: Metadata = {}
    messages: list[Any] = Field(min_length=1)


class _MistakeError(Exception):
    def __init__(self, path: Path, cause: str) -> None:
        self.path = path
        self.cause = cause


def parse(data: bytes) -> list[RubricFile[RawConversation]]:
    """Reads one rubric, a list of them, or several YAML documents of either sort."""
    files: dict[str, RubricFile[RawConversation]] = {}
    for document in read_documents(data):
        for path, entry in _entries(document):
            try:
                if len(files) == MAX_RUBRICS:
                    raise _MistakeError(path, f"a file can hold {MAX_RUBRICS} rubrics. Split it")
                file = _rubric(entry, path)
                if file.name.casefold() in files:
                    raise _MistakeError((*path, "name"), "an earlier rubric has the same name")
            except _MistakeError as mistake:
                place = f"Line {document.line(mistake.path)}, rubric {len(files) + 1}"
                raise RubricFileError(f"{place}: {mistake.cause}.") from None
            files[file.name.casefold()] = file
    if not files:
        raise RubricFileError("The file holds no rubrics.")
    return list(files.values())


def _from_promptfoo(tests: list[Any], configuration: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A rubric for each window and threshold, which applies to the tests that asked for it."""
    asked = (
        promptfoo.relevance_assertions(t)
        for t in promptfoo.with_defaults(tests, configuration)
        if isinstance(t, dict)
    )
    for each in {first.label: first for first, *_ in filter(None, asked)}.values():
        yield {
            "name": f"Conversation relevance, {each.label}",
            "kind": "turn_relevancy",
            "only_if": {"metadata": {promptfoo.RELEVANCE: each.label}},
            **each._asdict(),
        }


def _entries(document: Document) -> Iterator[tuple[Path, Any]]:
    match document.value:
        case {"rubrics": list(entries), **rest} if not rest:
            yield from ((("rubrics", index), entry) for index, entry in enumerate(entries))
        case {"tests": list(tests)}:
            yield from (((("tests",)), entry) for entry in _from_promptfoo(tests, document.value))
        case list(entries):
            yield from (((index,), entry) for index, entry in enumerate(entries))
        case entry:
            yield (), entry


def _rubric(entry: Any, path: Path) -> RubricFile[RawConversation]:
    if not isinstance(entry, dict):
        raise _MistakeError(path, "a rubric is made of keys and values, starting with name")
    fields = dict(entry)
    heading = {key: fields.pop(key) for key in _Heading.model_fields if key in fields}
    named = _validate(_Heading, heading, path)
    kind = _kind(str(fields.get("kind", DEFAULT_KIND)), path)
    rubric = _validate(KINDS[kind], fields | {"kind": kind}, path)
    examples = (
        _example(example, (*path, "examples", index), f"in example {index + 1}, ")
        for index, example in enumerate(named.examples)
    )
    return RubricFile(named.name, rubric, tuple(examples))


def _kind(typed: str, path: Path) -> str:
    """DeepEval's spellings, such as TurnRelevancyMetric, name the same kinds."""
    letters = identifier(typed).replace("_", "").removesuffix("metric")
    for kind in KINDS:
        if kind.replace("_", "") == letters:
            return kind
    raise _MistakeError((*path, "kind"), f"kind must be one of {', '.join(KINDS)}")


def _example(entry: Any, path: Path, where: str) -> Example[RawConversation]:
    example = _validate(_Example, entry, path, where)
    try:
        turns = read_messages(example.messages)
    except UnreadableError as error:
        cause = f"{where}the messages cannot be read. {str(error).rstrip('.')}"
        raise _MistakeError((*path, "messages"), cause) from None
    if any(index >= len(turns) for index in example.evidence):
        cause = f"{where}evidence names a turn that is not there. Turns count from 0"
        raise _MistakeError((*path, "evidence"), cause)
    return Example(
        expect=example.expect,
        conversation=RawConversation(id=example.id, turns=turns, metadata=example.metadata),
        note=example.note,
        evidence=example.evidence,
        model_written=example.model_written,
    )


def _validate(model: type[Model], fields: Any, path: Path, where: str = "") -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # A misspelt key also leaves one missing, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    location = problem["loc"]
    if problem["type"] != "extra_forbidden":
        raise _MistakeError((*path, *location), where + explain(problem))
    # The key itself is not repeated: it may be a piece of an example that lost its quotes.
    cause = f"{where}this key is not known"
    if len(location) == 1:
        known = [*model.model_fields, *(() if where else _Heading.model_fields)]
        close = get_close_matches(str(location[0]), known, n=1)
        cause += f". Use {close[0]}" if close else f". The keys here are {', '.join(known)}"
    raise _MistakeError((*path, *location), cause)
