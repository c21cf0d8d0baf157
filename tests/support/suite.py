"""Running an exported suite where only DeepEval, pytest and what they require can be imported."""

import json
import os
import subprocess
import sys
from functools import cache
from importlib.metadata import packages_distributions, requires
from types import SimpleNamespace
from xml.etree import ElementTree

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

BARE_PYTEST = """
import json, sys
from importlib.metadata import entry_points

hidden = set(json.loads(sys.argv[1]))

class Hider:
    def find_spec(name, *_):
        if name in hidden:
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, Hider)
plugins = [e.name for e in entry_points(group="pytest11") if e.module.split(".")[0] in hidden]
import pytest
sys.exit(pytest.main([*(f"-pno:{name}" for name in plugins), *sys.argv[2:]]))
"""


@cache
def _foreign_modules():
    needed, waiting = set(), [Requirement("deepeval"), Requirement("pytest")]
    while waiting:
        if (name := canonicalize_name(waiting.pop().name)) not in needed:
            needed.add(name)
            asked = map(Requirement, requires(name) or [])
            waiting += [each for each in asked if not each.marker or each.marker.evaluate()]
    installed = packages_distributions().items()
    foreign = (m for m, owners in installed if needed.isdisjoint(map(canonicalize_name, owners)))
    return sorted({*foreign, "evals", "portal"} - set(sys.stdlib_module_names))


def junit_cases(path):
    """By rubric and name, what became of each case, and its message."""
    return {
        (case.get("classname"), case.get("name")): next(
            ((each.tag, each.get("message")) for each in case if each.get("message")),
            ("passed", ""),
        )
        for case in ElementTree.parse(path).iter("testcase")
    }


def run_suite(folder, judge=None, *arguments, **variables):
    report, home = folder.parent / "suite.xml", folder.parent / "home"
    home.mkdir(exist_ok=True)
    if judge:
        variables |= {"TURNMARK_JUDGE_URL": judge.url, "TURNMARK_JUDGE_MODEL": "fake-1"}
    command = [sys.executable, "-I", "-c", BARE_PYTEST, json.dumps(_foreign_modules())]
    done = subprocess.run(
        [*command, f"--junitxml={report}", *arguments],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "HOME": str(home), **variables},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert report.exists(), done.stdout + done.stderr
    cases = {
        (module.removeprefix("test_"), name.removeprefix("test_verdict[")[:-1]): ending
        for (module, name), ending in junit_cases(report).items()
    }
    endings = {name: ending for (_, name), (ending, _) in cases.items()}
    said = done.stdout + done.stderr
    return SimpleNamespace(status=done.returncode, out=said, cases=cases, endings=endings)
