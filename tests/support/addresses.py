"""An address for every route of a project."""

import re

from django.urls import reverse

from tests.support.cast import project_routes

# The kind of row that an address's id names.
PATHS = {
    "example": "examples/",
    "failure": "^triage/<",
    **{kind: f"{kind}s/<" for kind in ("mode", "import", "result", "schedule", "run", "thread")},
    **{kind: f"{kind}s/<" for kind in ("comment", "question", "task", "bot", "simulation")},
    **{kind: f"{kind}s/<" for kind in ("member", "invitation", "value", "suggestion")},
    "calibration": "calibrations/<",
    "transcript": "transcripts/<|prompt/|redaction/<|disagreements/<",
    "script": "scripts/<",
}


def addresses(project, ids):
    """By each route's name. `ids` are those that `furnish` gives."""
    given = {"project": project.slug, "slug": ids["slug"], "number": 1, "extension": "csv"}
    given["start"], found = "conversational_geval", {}
    for entry, arguments in project_routes():
        kind = next((k for k, path in PATHS.items() if re.search(path, str(entry.pattern))), None)
        parts = {name: given.get(name) or ids[kind] for name in arguments}
        found[entry.name] = reverse(entry.name, kwargs=parts)
    return found
