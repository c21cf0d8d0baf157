"""What a suite's files hold. Users' text enters Python only through `repr`."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from pprint import pformat
from textwrap import indent

import jinja2

import evals
from evals.conversation import Conversation
from evals.exports.markdown import plain
from evals.gating import Case
from evals.rubric import Rubric
from evals.scoring import DEEPEVAL_VERSION
from evals.scripts.bot import BotSettings
from evals.scripts.script import Script

HERE, EVALS = Path(__file__).parent, Path(evals.__file__).parent

# The modules that scoring needs import nothing but what DeepEval installs. They get another
# name, since many a repository has an `evals` of its own.
PACKAGE = "turnmark_evals"
_COPIED = (
    *("conversation.py", "gating.py", "result.py", "value.py"),
    *("judge/*.py", "rubric/*.py", "scoring/*.py", "scoring/checks/*.py", "scoring/metrics/*.py"),
    *("scripts/*.py", "sanitizer/placeholders.py"),
)
_NOT_COPIED = ("judge_check.py", "simulating.py", "files.py")
_OUR_IMPORT = re.compile(r'(from |import_module\(")evals\b')


@dataclass(frozen=True)
class SuiteRubric:
    slug: str
    title: str
    definition: Rubric
    cases: Sequence[Case]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Suite:
    subject: str
    rubrics: Sequence[SuiteRubric]
    conversations: Iterable[tuple[int, Conversation | Script]]  # Without those that are held.
    score_humans: bool = False
    bot: BotSettings | None = None  # With one, the conversations are scripts to play on it.

    def files(self) -> dict[str, Iterable[str]]:
        """By path, the pieces of each file's text."""
        tests = dict(zip(_test_names(self.rubrics), self.rubrics, strict=True))
        copied = {path for pattern in _COPIED for path in EVALS.glob(pattern)}
        return {
            f"{PACKAGE}/__init__.py": ['"""Turnmark\'s scoring code, copied at export."""\n'],
            **{
                f"{PACKAGE}/{path.relative_to(EVALS).as_posix()}": [_source(path)]
                for path in sorted(copied)
                if path.name not in _NOT_COPIED
            },
            "conftest.py": [_source(HERE / "harness.py")],
            "pytest.ini": _render("pytest.ini"),
            "requirements.txt": [f"deepeval=={DEEPEVAL_VERSION}\npytest\n"],
            "README.md": _render("README.md", suite=self, tests=tests),
            "scripts.json" if self.bot else "conversations.json": _as_json(self.conversations),
            **({"bot.json": [self.bot.model_dump_json(indent=2), "\n"]} if self.bot else {}),
            **{name: _render("test.py", suite=self, rubric=each) for name, each in tests.items()},
        }


def _source(path: Path) -> str:
    return _OUR_IMPORT.sub(rf"\1{PACKAGE}", path.read_text(encoding="utf-8"))


def _test_names(rubrics: Sequence[SuiteRubric]) -> Iterator[str]:
    seen = Counter[str]()
    for rubric in rubrics:
        name = re.sub(r"\W", "_", rubric.slug)[:50]
        seen[name] += 1
        yield f"test_{name}.py" if seen[name] == 1 else f"test_{name}-{seen[name]}.py"


def _as_json(conversations: Iterable[tuple[int, Conversation | Script]]) -> Iterator[str]:
    yield "{"
    for index, (number, conversation) in enumerate(conversations):
        stored = conversation.model_dump(mode="json", exclude_defaults=True)
        text = f'"{number}": {json.dumps(stored, ensure_ascii=False, indent=2)}'
        yield ("," if index else "") + "\n  " + text.replace("\n", "\n  ")
    yield "\n}\n"


def _rubric_literal(rubric: Rubric) -> str:
    fields = {"kind": rubric.kind} | rubric.model_dump(mode="json", exclude_defaults=True)
    lines = (f"{name}={_literal(value)},\n" for name, value in fields.items())
    return f"{type(rubric).__name__}(\n{indent(''.join(lines), '    ')})"


def _literal(value: object) -> str:
    if isinstance(value, list):
        items = "".join(f"{_literal(item)},\n" for item in value)
        return f"[\n{indent(items, '    ')}]"
    text = pformat(value, width=88, sort_dicts=False)
    return f"(\n{indent(text, '    ')}\n)" if "\n" in text else text


def _case_literal(case: Case) -> str:
    given = {"expect": case.expect, "source": case.source, "unstable": case.unstable}
    options = "".join(f", {name}={value!r}" for name, value in given.items() if value)
    return f"Case({case.transcript}, {case.name!r}{options})"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(plain=plain, rubric_literal=_rubric_literal, case_literal=_case_literal)


def _render(name: str, **values: object) -> Iterator[str]:
    return _TEMPLATES.get_template(f"{name}.jinja").generate(package=PACKAGE, **values)
