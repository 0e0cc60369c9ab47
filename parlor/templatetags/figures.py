"""Filters and tags that every template can use, most of them for writing figures."""

import uuid
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import pgettext_lazy

register = template.Library()
UNKNOWN = "–"
_WINDS = (
    pgettext_lazy("wind", "E"),
    pgettext_lazy("wind", "S"),
    pgettext_lazy("wind", "W"),
    pgettext_lazy("wind", "N"),
)


@register.filter
def amount(value: int | None) -> str:
    return f"{value:,}".replace("-", "−") if isinstance(value, int) else UNKNOWN


@register.filter
def signed(value: int | None) -> str:
    return f"+{value:,}" if isinstance(value, int) and value > 0 else amount(value)


@register.filter
def points(tenths: int | None) -> str:
    if not isinstance(tenths, int):
        return UNKNOWN
    whole, tenth = divmod(abs(tenths), 10)
    return f"{'+' if tenths > 0 else '−' if tenths < 0 else ''}{whole}.{tenth}"


@register.filter
def magnitude(value: int) -> str:
    return amount(abs(value))


@register.filter
def negative(value: int) -> int:
    return -value


@register.filter
def tone(value: int | None) -> str:
    """A class for a signed figure; the sign itself always shows too."""
    return "" if not value else "plus" if value > 0 else "minus"


@register.filter
def wind(position: int) -> str:
    return str(_WINDS[position])


@register.filter
@lru_cache(maxsize=4096)
def url_for(id: uuid.UUID, url_name: str) -> str:
    """As `{% url url_name id %}`, remembered for the board, which links to the same things all day."""
    return reverse(url_name, args=[id])


@register.filter
def item(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.simple_tag
def new_key() -> str:
    """An idempotency key for one form."""
    return uuid.uuid4().hex


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, url_name: str, label: str, exact: bool = False) -> str:
    """A link that is marked on its own page and, unless `exact`, on the pages below it."""
    url, here = reverse(url_name), context.request.path
    is_current = here == url if exact else here.startswith(url)
    return format_html(
        '<a href="{}" aria-current="page">{}</a>' if is_current else '<a href="{}">{}</a>', url, label
    )
