from collections.abc import Iterator

from evals.readers import Choices, Found, Rejection, read
from portal.imports.models import Import
from portal.imports.spool import Spools
from portal.sealing import unseal

CHOICES = "an import's choices"


def choices_of(import_run: Import) -> Choices:
    sealed = import_run.sealed_choices
    return Choices.model_validate_json(unseal(sealed, CHOICES)) if sealed else Choices()


def open_records(import_run: Import) -> tuple[Spools, Iterator[Found | Rejection]]:
    spools = Spools(list(import_run.uploads.all()))
    return spools, read(spools.files, choices_of(import_run))
