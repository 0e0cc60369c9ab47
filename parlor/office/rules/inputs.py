"""The rule editor's form fields."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms

from parlor.web.fields import MoneyField, NumberField

_ONE_DECIMAL = re.compile(r"(?P<whole>.*\d)\.(?P<tenth>[1-9])0?\s*(?:pt?)?", re.IGNORECASE)


class PointsField(NumberField):
    """Points, which may have one decimal."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.widget.attrs["inputmode"] = "text" if self.signed else "decimal"

    def to_python(self, value: Any) -> Any:
        match = _ONE_DECIMAL.fullmatch(unicodedata.normalize("NFKC", value).strip())
        if not match:
            return super().to_python(value)
        # Read as tenths, so that the sign of −0.5 is kept.
        whole = match["whole"].replace(",", "")
        return Decimal(super().to_python(whole + match["tenth"]) or 0).scaleb(-1)


class TextField(forms.CharField):
    def __init__(self, *, is_id: bool = False, is_long: bool = False, **options: Any) -> None:
        self.is_id = is_id
        widget = forms.Textarea({"rows": 2}) if is_long else forms.TextInput()
        super().__init__(required=False, widget=widget, **options)
        self.validators.clear()

    def to_python(self, value: Any) -> str | None:
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return unicodedata.normalize("NFKC", text) if self.is_id else text


def number(label: str, *, signed: bool = False, has_tenths: bool = False) -> forms.Field:
    return (PointsField if has_tenths else NumberField)(label=label, signed=signed, required=False)


def money(label: str) -> forms.Field:
    return MoneyField(label=label, required=False)


def choice(
    label: str, options: Mapping[str, Any], *, reshapes: bool = False, listed: bool = False
) -> forms.Field:
    """A choice field. `reshapes` means that its value decides which other fields are shown."""
    attributes = {"data-reshapes": reshapes}
    is_long = listed or len(options) > 3
    widget = forms.Select(attributes) if is_long else forms.RadioSelect(attributes)
    return forms.ChoiceField(
        label=label, choices=list(options.items()), widget=widget, required="" not in options
    )


def as_typed(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)
