import pytest
from django.utils import translation

from tables.core import limits
from tables.core.errors import BadInput


@pytest.mark.parametrize(
    ("check", "value", "english", "japanese"),
    [
        (limits.checked_sum, 0, "Enter ¥1 or more.", "1円以上"),
        (limits.checked_sum, 5001, "The most is ¥5,000.", "上限は5,000円です"),
        (limits.checked_change, -5001, "The most is ¥5,000.", "上限は5,000円です"),
        (limits.checked_number, 0, "Enter 1 or more.", "1以上"),
        (limits.checked_signed, -5001, "The most is 5,000.", "上限は5,000です"),
    ],
)
def test_a_limit_has_a_unit_only_if_it_is_money(check, value, english, japanese):
    for language, words in (("en", english), ("ja", japanese)):
        with translation.override(language), pytest.raises(BadInput, match=words):
            check(value, "field", most=5000)
