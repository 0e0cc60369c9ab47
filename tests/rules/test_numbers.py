import pytest

from rules.numbers import parse_integer
from tests.rules.houses import refusal


@pytest.mark.parametrize(
    "text",
    [
        "12300",
        "１２，３００",
        " 12,300 ",
        "12 300",
        "+12300",
        "¥12,300",
        "￥12300円",
        "12300 P",
        "12、300点",
        "12300.0",
    ],
)
def test_a_number_reads_the_same_however_it_is_typed(text):
    assert parse_integer(text) == 12300


@pytest.mark.parametrize("text", ["-5", "▲5", "△ 5", "−5", "ー５", "ｰ5", "－５枚", "-¥5", "¥-5"])
def test_every_minus_sign_counts(text):
    assert parse_integer(text) == -5


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("　", "number_missing"),
        ("12.5", "fraction"),
        (".5", "fraction"),
        ("3.000", "fraction"),
        ("9" * 16, "number_too_long"),
        *(
            (text, "not_a_number")
            for text in ("abc", "12,30", "1,2300", "1 2", "--5", "5-", "-", "円", "1e3", "1_000")
        ),
    ],
)
def test_anything_doubtful_is_refused(text, code):
    assert refusal(parse_integer, text).code == code
