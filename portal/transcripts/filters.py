"""Narrowing a set of transcripts. Lists, bulk actions and exports all choose through here."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from django.db.models import F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce

from portal.accounts.models import Project
from portal.transcripts import queries
from portal.transcripts.models import Transcript
from portal.transcripts.search import Search


def metadata_value(key: str, *, through: str = "") -> Coalesce:
    """A metadata value as text. Unlike a key lookup, this takes any key literally."""
    return Coalesce(
        *(
            Func(F(through + column), Value(key), function="jsonb_extract_path_text")
            for column in ("fields", "metadata")
        ),
        output_field=TextField(),
    )


@dataclass(frozen=True)
class Criteria:
    q: str = ""
    tag: str = ""
    key: str = ""
    value: str = ""
    since: date | None = None
    until: date | None = None
    min_turns: int | None = None
    max_turns: int | None = None
    review: str = ""
    handed_off: bool | None = None
    id: Collection[int] = ()

    @property
    def search(self) -> Search:
        return Search.parse(self.q)

    def narrow(self, project: Project, transcripts: QuerySet[Transcript]) -> QuerySet[Transcript]:
        lookups = {
            "tags__name": self.tag or None,
            "date__date__gte": self.since,
            "date__date__lte": self.until,
            "turn_count__gte": self.min_turns,
            "turn_count__lte": self.max_turns,
            "handed_off": self.handed_off,
            "pk__in": self.id or None,
        }
        given = {lookup: value for lookup, value in lookups.items() if value is not None}
        if self.key:
            transcripts = transcripts.alias(chosen=metadata_value(self.key))
            given |= {"chosen__iexact": self.value} if self.value else {"chosen__isnull": False}
        return transcripts.filter(self.search.condition, self._review(project), **given)

    def _review(self, project: Project) -> Q:
        if self.review == "held":
            return queries.settings_of(project).held
        return Q(reviewed_at__isnull=self.review == "unreviewed") if self.review else Q()
