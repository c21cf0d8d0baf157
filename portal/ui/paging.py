from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest

PAGE_SIZE = 50
COUNTED = 1000
SHOWN_BEFORE, SHOWN_AFTER = 4, 16

Row = TypeVar("Row", bound=Model)


class _Impatient(Paginator):  # type: ignore[type-arg]
    """Stops counting some way beyond the page that is wanted."""

    def __init__(self, ids: QuerySet[Any, int], number: str) -> None:
        super().__init__(ids, PAGE_SIZE)
        reached = PAGE_SIZE * int(number[:9]) if number.isdecimal() else 0
        self.limit = (reached // COUNTED + 1) * COUNTED
        self.count = ids.order_by()[: self.limit + 1].count()
        self.has_more = self.count > self.limit


def page_of(
    request: HttpRequest,
    ordered: QuerySet[Row],
    rows: QuerySet[Row] | None = None,
    *,
    is_slow_to_count: bool = False,
) -> Page[Row]:
    """The page that the URL asks for. Only ids are skipped over, so late pages are quick too."""
    every, number = ordered.values_list("pk", flat=True), request.GET.get("page", "")
    paginator = _Impatient(every, number) if is_slow_to_count else Paginator(every, PAGE_SIZE)
    page = paginator.get_page(number)
    ids = list(page)
    found = (ordered if rows is None else rows).in_bulk(ids)
    return Page([found[pk] for pk in ids if pk in found], page.number, page.paginator)


@dataclass(frozen=True)
class Neighbourhood(Generic[Row]):
    """The part of a long queue that surrounds one row."""

    rows: list[Row]
    preceding: Row | None
    following: Row | None
    queue: QuerySet[Row]
    ahead: Q

    @property
    def position(self) -> int:
        return self.queue.filter(self.ahead).count() + 1

    @property
    def total(self) -> int:
        return self.queue.count()


def neighbourhood(queue: QuerySet[Row], row: Row, *, rows: QuerySet[Row]) -> Neighbourhood[Row]:
    """The queue's order must end in a unique column. The row need not be in it."""
    order = list(map(str, queue.query.order_by))
    ahead, behind, tied = Q(pk=None), Q(pk=None), Q()
    for term in order:
        column = term.removeprefix("-")
        value = getattr(row, column)
        lower, higher = Q((f"{column}__lt", value)), Q((f"{column}__gt", value))
        ahead |= tied & (higher if term != column else lower)
        behind |= tied & (lower if term != column else higher)
        tied &= Q((column, value))
    # The bound on the first column, which the others imply, lets an index start at the row.
    first = order[0].removeprefix("-")
    at_most, at_least = (Q((f"{first}__{side}", getattr(row, first))) for side in ("lte", "gte"))
    if first != order[0]:
        at_most, at_least = at_least, at_most
    ids = queue.values_list("pk", flat=True)
    sides = (
        list(ids.filter(at_most, ahead).reverse()[:SHOWN_BEFORE])[::-1],
        list(ids.filter(at_least, tied | behind)[:SHOWN_AFTER]),
    )
    found = rows.in_bulk([*sides[0], *sides[1]])
    before, rest = ([found[pk] for pk in side if pk in found] for side in sides)
    following = next((each for each in rest if each != row), None)
    return Neighbourhood(before + rest, before[-1] if before else None, following, queue, ahead)
