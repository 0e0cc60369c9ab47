import pytest
from pydantic import ValidationError

from rules.presets import DEFAULT_PRESET, preset_names, preset_text
from rules.profile import load_profile
from rules.profile.keys import general_key
from rules.settlement import has_stakes
from tests.rules.houses import A, B, refusal, text_of, vary

ROW = {"ron": 1000, "tsumo": [500, 500], "dealer_ron": 1500, "dealer_tsumo": 800}


def problems(text):
    return refusal(load_profile, text).problems


def test_presets_load_with_rate_ids_of_their_own():
    ids = [rate.id for name in preset_names() for rate in load_profile(preset_text(name)).rates]
    assert len(ids) == len(set(ids)) >= 6


def test_the_default_preset_comes_first_and_has_no_stakes():
    profile = load_profile(preset_text(DEFAULT_PRESET))
    assert preset_names()[0] == DEFAULT_PRESET
    assert not has_stakes(profile, profile.rate())


def test_a_preset_name_is_not_a_path():
    assert refusal(preset_text, "../presets/no-rate").code == "unknown_preset"


def test_a_deposit_is_worth_its_tokens_and_cash():
    assert [A.deposit_value(rate) for rate in A.rates] == [3000, 3000, 6000]
    assert B.deposit_value(B.rate()) == 0


def test_optional_keys_have_defaults():
    assert (A.unit, A.usual_minutes, B.unit, B.usual_minutes) == ("P", 40, "円", 20)
    assert vary("B", play={"usual_minutes": 25}).usual_minutes == 25


def test_a_profile_is_frozen():
    with pytest.raises(ValidationError, match="frozen"):
        A.rate().game_fee = 0


def test_a_file_saved_on_windows_reads_the_same():
    assert load_profile("\ufeff" + preset_text("east-speed").replace("\n", "\r\n")) == B


@pytest.mark.parametrize(
    ("text", "place"), [("format = 1\nname = abc\n", (2, 8)), ("format = 1\na = [", (2, 6))]
)
def test_a_syntax_error_has_its_line_and_column(text, place):
    [problem] = problems(text)
    assert (problem.code, problem.params["line"], problem.params["column"]) == ("syntax", *place)


@pytest.mark.parametrize(
    ("changes", "path", "nearest"),
    [
        ({"rate": {"gamefee": 1}}, "rates.ten3.gamefee", "game_fee"),
        ({"rate": {"yakuman": {"huose": 1}}}, "rates.ten3.yakuman.huose", "house"),
        ({"result": {"flor": 0}}, "result.flor", "floor"),
        ({"Unit": "P"}, "Unit", "unit"),
        ({"assumed": ["rates.pin.chp"]}, "assumed[0]", "rates.pin.chip"),
    ],
)
def test_a_misspelt_key_is_given_the_nearest(changes, path, nearest):
    [problem] = problems(text_of("A", **changes))
    assert (problem.path, problem.code, problem.params["nearest"]) == (path, "unknown_key", nearest)


@pytest.mark.parametrize(
    ("changes", "path", "code"),
    [
        ({"format": 2}, "format", "too_large"),
        ({"players": "4"}, "players", "integer_expected"),
        ({"custody": None}, "custody", "required"),
        ({"custody": "bank"}, "custody", "unknown_choice"),
        ({"start_score": 25050}, "start_score", "not_a_multiple"),
        ({"return_score": 20000}, "return_score", "under_start"),
        ({"tokens": {"card": 0}}, "tokens.card", "too_small"),
        ({"tokens": {"a b": 1}}, "tokens.a b", "slug_expected"),
        ({"token_names": {"coin": "x"}}, "token_names.coin", "unknown_token"),
        ({"result": {"uma": [10, -10]}}, "result.uma", "uma_length"),
        ({"result": {"uma": 10}}, "result.uma", "uma_shape"),
        ({"result": {"uma": [0.25, 0, 0, 0]}}, "result.uma", "points_expected"),
        ({"result": {"uma": {"1": [0, 0, 0, 0]}}}, "result.uma", "uma_rows"),
        ({"result": {"sink_penalty": float("nan")}}, "result.sink_penalty", "points_expected"),
        ({"rate": {"id": "x" * 33}}, "rates[0].id", "slug_expected"),
        ({"rate": {"id": "pin"}}, "rates[2].id", "rate_repeated"),
        ({"rate": {"per_1000": 0.5}}, "rates.ten3.per_1000", "integer_expected"),
        ({"rate": {"uma": [600, 300, -300, -500]}}, "rates.ten3.uma", "uma_total"),
        ({"rate": {"below_zero": [{"last_pays": 1}] * 2}}, "rates.ten3.below_zero[1]", "bands_order"),
        ({"rate": {"deposit": {"tokens": {"crad": 9}}}}, "rates.ten3.deposit.tokens.crad", "unknown_token"),
        ({"payments": {"honba": 1000}}, "payments.honba", "not_shareable"),
        ({"payments": {"table": [{"han": 2, **ROW}]}}, "payments.table", "table_order"),
        ({"payments": {"table": []}}, "payments.table", "too_few"),
        ({"play": {"bust_at": 25000}}, "play.bust_at", "not_under_start"),
        ({"play": {"cold_at": 25000}}, "play.cold_at", "not_over_start"),
        ({"play": {"chombo": {"pays": "haneman"}}}, "play.chombo.pays", "chombo_payment"),
    ],
)
def test_an_impossible_value_is_refused_with_its_path(changes, path, code):
    assert [(problem.path, problem.code) for problem in problems(text_of("A", **changes))] == [(path, code)]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        pytest.param("#" + "あ" * 90_000, "profile_too_large", id="bytes"),
        pytest.param("a = " + "[" * 100_000, "profile_too_complex", id="nesting"),
        pytest.param("a." * 100_000 + "a = 1", "profile_too_complex", id="dots"),
        pytest.param("a = " + "9" * 5000, "profile_too_complex", id="digits"),
    ],
)
def test_an_outsized_file_is_refused(text, code):
    assert [problem.code for problem in problems(text)] == [code]


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("rates.ten5.below_zero[1].down_to", "rates.below_zero.down_to"),
        ("rates[0].chip", "rates.chip"),
        ("rates.chip", "rates.chip"),
        ("rates.chip.chip", "rates.chip"),
        ("rates.ten5", "rates"),
        ("tokens.card", "tokens"),
    ],
)
def test_a_path_leads_to_its_key(path, key):
    assert general_key(path) == key
