import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django import template
from django.utils.safestring import SafeString

from evals.conversation import Turn
from evals.result import Evidence
from portal.transcripts import display

register = template.Library()


@register.inclusion_tag("transcripts/_turns.html")
def show_turns(
    turns: Sequence[Turn],
    evidence: Iterable[Evidence] = (),
    *,
    unfold: bool = False,
    already_read: Collection[Turn] = (),
    anchor: str = "turn",
) -> dict[str, Any]:
    """`anchor` keeps the turns' ids apart when a page shows several conversations."""
    stretches = display.lay_out(turns, evidence, unfold=unfold, already_read=already_read)
    return {"stretches": stretches, "anchor": anchor}


@register.filter
def chips(value: Any) -> SafeString:
    return display.marked(
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )
