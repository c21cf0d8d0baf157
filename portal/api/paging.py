from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from ninja import Field, Schema

Item = TypeVar("Item")


class Cursor(Schema):
    after: int = Field(0, ge=0, description="The `next` of the page before.")
    limit: int = Field(100, ge=1, le=500)


class Page(Schema, Generic[Item]):
    items: list[Item]
    next: int | None


def page_of(rows: QuerySet[Any], cursor: Cursor) -> dict[str, Any]:
    """Oldest first, by id, so that the last page is as quick as the first and no row is skipped."""
    found = list(rows.filter(pk__gt=cursor.after).order_by("pk")[: cursor.limit + 1])
    items = found[: cursor.limit]
    return {"items": items, "next": items[-1].pk if len(found) > len(items) else None}
