import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from evals.gating import one_line
from evals.statistics.agreement import RELIABLE, Agreement
from portal.accounts.models import Project, User
from portal.accounts.names import find_by_name, slug_of
from portal.accounts.queries import project_named
from portal.calibration.actions.importing import import_labels
from portal.calibration.forms import scale_from
from portal.calibration.panel import Panel, agreement_on, values_by_place, values_of
from portal.console import TurnmarkCommand
from portal.datasets.queries import dataset_named
from portal.imports.management.reading import opened
from portal.ui.templatetags.ui import counted

SHOWN, PAIRED_RATERS = 20, 50


class Command(TurnmarkCommand):
    help = "Import people's labels, or measure how far they agree."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        importing = verbs.add_parser("import", help="conversation_id, turn, rater, question, value")
        importing.add_argument("file", type=Path, metavar="FILE", help="- is standard input")
        importing.add_argument("--dataset", help="look for the ids only here")
        agreement = verbs.add_parser("agreement", help="Krippendorff's alpha and Cohen's kappa")
        agreement.add_argument("--question", required=True, help="an imported one, or a rubric")
        agreement.add_argument("--scale", help="the values in order, such as O,T,X")
        for verb in (importing, agreement):
            verb.add_argument("--project", required=True)
            verb.add_argument("--json", action="store_true")

    def handle(self, *args: Any, verb: str, **options: Any) -> None:
        project = project_named(options["project"])
        if verb == "import":
            self.import_file(project, options)
        else:
            self.show(self.agreement(project, options), as_json=options["json"])

    def import_file(self, project: Project, options: dict[str, Any]) -> None:
        dataset = dataset_named(project, options["dataset"]) if options["dataset"] else None
        with next(opened([options["file"]])) as file:
            receipt = import_labels(project=project, file=file, dataset=dataset)
        for line in (
            *_ids(receipt.unmatched, "No transcript has the id"),
            *_ids(receipt.ambiguous, "Pass --dataset, as several transcripts have the id"),
            *(f"{each.position.capitalize()}: {each.cause}" for each in receipt.rejected[:SHOWN]),
        ):
            self.stderr.write(one_line(line))
        counts = {
            "imported": receipt.imported,
            "unmatched": receipt.unmatched.total(),
            "ambiguous": receipt.ambiguous.total(),
            "rejected": len(receipt.rejected),
        }
        said = ", ".join(f"{count:,} {name}" for name, count in counts.items())
        self.stdout.write(json.dumps(counts) if options["json"] else said)
        if not receipt.imported:
            raise CommandError("No label was imported.")

    def agreement(self, project: Project, options: dict[str, Any]) -> Agreement:
        name, imported = options["question"], project.questions.filter(is_imported=True)
        rubric = project.rubrics.filter(slug=slug_of(name)).first()
        if rubric and not imported.filter(slug=rubric.slug, verdicts={}).exists():
            return Panel(rubric).agreement
        question = find_by_name(imported, name)
        question.scale = scale_from(options["scale"] or "", values_of(question)) or question.scale
        return agreement_on(question, values_by_place(question))

    def show(self, agreement: Agreement, *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json.dumps(_record(agreement), ensure_ascii=False))
        elif agreement.alpha is None:
            self.stdout.write("Unknown: nothing has two labels, or every label is the same.")
        else:
            items = counted(len(agreement.compared), "item")
            ordinal = "" if agreement.ordinal is None else f", ordinal {agreement.ordinal:.4f}"
            self.stdout.write(
                f"Krippendorff's alpha: nominal {agreement.nominal:.4f}{ordinal}, from "
                f"{agreement.counts.total():,} labels on {items}."
            )
            if agreement.is_low:
                self.stdout.write(f"That is under {RELIABLE}: the requirement is not settled.")


def _ids(rows: Counter[str], problem: str) -> Iterator[str]:
    for source_id, count in rows.most_common(SHOWN):
        yield f"{problem} “{source_id[:80]}” ({counted(count, 'row')})."
    if len(rows) > SHOWN:
        yield f"The same goes for {len(rows) - SHOWN:,} more."


def _record(agreement: Agreement) -> dict[str, Any]:
    names: dict[object, str] = dict(User.objects.values_list("pk", "name"))
    known = "not_settled" if agreement.is_low else "settled"
    return {
        "units": len(agreement.compared),
        "ratings": agreement.counts.total(),
        "alpha_nominal": agreement.nominal,
        "alpha_ordinal": agreement.ordinal,
        "diagnosis": "unknown" if agreement.alpha is None else known,
        "pairs": [
            vars(pair) | {"raters": [names.get(rater, rater) for rater in pair.raters]}
            for pair in agreement.pairs(most_raters=PAIRED_RATERS)
        ],
    }
