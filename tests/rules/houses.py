"""The presets, and variations on them, for tests to share."""

import tomllib

import pytest
import tomlkit

from rules.errors import RuleError
from rules.presets import preset_text
from rules.profile import load_profile

PRESETS = {"A": "hanchan-three-rates", "B": "east-speed", "C": "three-player-flowers", "league": "no-rate"}


def text_of(house, *, rate=None, result=None, payments=None, play=None, **top_level):
    """A preset's TOML with some keys changed; `rate` is the first rate, and None removes a key."""
    data = tomllib.loads(preset_text(PRESETS[house]))
    # Writing out the sentences is slow, and no calculation reads them.
    del data["lines"], data["rulings"]
    sections = (data, data["rates"][0], data["result"], data["payments"], data["play"])
    for section, changes in zip(sections, (top_level, rate, result, payments, play), strict=True):
        for key, value in (changes or {}).items():
            section[key] = value
            if value is None:
                del section[key]
    return tomlkit.dumps(data)


def vary(house, **changes):
    return load_profile(text_of(house, **changes))


def refusal(function, *args, **kwargs):
    with pytest.raises(RuleError) as caught:
        function(*args, **kwargs)
    return caught.value


A, B, C, LEAGUE = (load_profile(preset_text(name)) for name in PRESETS.values())
