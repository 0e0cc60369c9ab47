"""Parlor's widget templates are only quicker: they give what Django's own give."""

import pytest
from django import forms
from django.forms.renderers import DjangoTemplates

CHOICES = [("", "なし"), (1000, "<b>"), ('"組"', [('a"b', "A & B"), (0, "零")])]
ATTRIBUTES = {"id": "id_x", "title": '"<&>', "required": True, "autofocus": False, "maxlength": 1000}


@pytest.mark.parametrize("value", [None, "", 0, 1000, 'a"b'])
@pytest.mark.parametrize(
    "widget",
    [
        forms.TextInput(),
        forms.HiddenInput(),
        forms.CheckboxInput(),
        forms.Select(choices=CHOICES),
        forms.SelectMultiple(choices=CHOICES),
        forms.RadioSelect(choices=CHOICES),
    ],
    ids=lambda widget: type(widget).__name__,
)
def test_a_widget_is_drawn_as_django_draws_it(widget, value):
    ours, djangos = (widget.render("x", value, ATTRIBUTES, one) for one in (None, DjangoTemplates()))
    assert ours.split() == djangos.split()
