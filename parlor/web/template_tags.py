"""Tags and filters that every template can use."""

import uuid
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from parlor.web.components import badge, draw_icon
from parlor.wording.values import describe_place
from rules.profile.values import Named
from tables.houses.profiles import local_name

register = template.Library()
register.filter("place", describe_place)


@register.filter("local_name")
def local_name_or_blank(named: Named | None) -> str:
    return local_name(named) if named else ""


@register.filter
@lru_cache(maxsize=4096)
def url_for(id: uuid.UUID, url_name: str) -> str:
    """As `{% url url_name id %}`, for where a tag cannot go. A board's redraws ask for the same ones."""
    return reverse(url_name, args=[id])


@register.filter
def html_attributes(attributes: Mapping[str, object]) -> SafeString:
    """A widget's attributes, in their order. True gives the name alone, and False nothing."""
    return mark_safe(
        "".join(
            format_html(" {}" if value is True else ' {}="{}"', name, value)
            for name, value in attributes.items()
            if value is not False
        )
    )


@register.filter
def item(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.simple_tag
def new_key() -> str:
    """An idempotency key for one form."""
    return uuid.uuid4().hex


@register.simple_tag(takes_context=True)
def nav_link(
    context: template.RequestContext,
    url_name: str,
    label: str,
    exact: bool = False,
    icon: str = "",
    status: str = "",
    tone: str = "",
    also: str = "",
) -> str:
    """A link that is marked on its own page and, unless `exact`, on the pages below it.

    `also` names other pages on which it is marked, with spaces between.
    """
    url, here = reverse(url_name), context.request.path
    is_current = here == url if exact else here.startswith(url)
    is_current = is_current or any(here.startswith(reverse(name)) for name in also.split())
    return format_html(
        '<a href="{}" aria-current="page">{}{}{}</a>' if is_current else '<a href="{}">{}{}{}</a>',
        url,
        draw_icon(icon),
        label,
        badge(status, tone) if status else "",
    )
