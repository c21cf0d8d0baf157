from collections.abc import ItemsView, Mapping
from datetime import timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from django import template
from django.templatetags.static import static as static_url
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()
static = register.simple_tag(cache(static_url), name="static")


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("vendor/lucide/icons.svg"),
        name,
    )


@register.filter
def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@register.filter
def roughly(duration: timedelta) -> str:
    seconds = duration.total_seconds()
    if seconds < 55:
        return counted(max(5, round(seconds / 5) * 5), "second")
    if seconds < 5400:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")


@register.filter
def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


@register.filter
def megabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


@register.filter
def money(amount: Decimal) -> str:
    return "under 0.01" if 0 < amount < Decimal("0.01") else f"{amount:,.2f}"


@register.filter
def prefixed(value: object, prefix: str) -> str:
    return f"{prefix}{value}"


@register.filter
def pairs(mapping: Mapping[str, Any]) -> ItemsView[str, Any]:
    """For users' keys, since `mapping.items` would find a key that is named "items"."""
    return mapping.items()


@register.simple_tag(takes_context=True)
def polling(context: template.RequestContext) -> SafeString:
    """Attributes for the #progress element, which then follows its page until the work ends."""
    return format_html(
        'hx-get="{}" hx-trigger="every 700ms" hx-target="this" hx-select="#progress" '
        'hx-swap="outerMorph" data-polling',
        context.request.get_full_path(),
    )


@register.simple_tag(takes_context=True)
def tab(
    context: template.RequestContext, label: str, page: str, *also: str, exact: bool = False
) -> SafeString:
    """A link that is current on its page, beneath it, and beneath the project's `also` paths."""
    project = context.get("project")
    url, path = (
        reverse(page, args=[project.slug] if project else []),
        iri_to_uri(context.request.path),
    )
    others = tuple(project.get_absolute_url() + each for each in also if project)
    is_current = path == url or path.startswith(others if exact else (url, *others))
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', url, "page" if is_current else "false", label
    )
