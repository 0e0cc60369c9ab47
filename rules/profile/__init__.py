"""Rule profiles: the model, and reading one from TOML."""

from rules.profile.conduct import ChipKind, Chips, Ruling, SheetLine
from rules.profile.loading import MAX_BYTES, load_profile
from rules.profile.model import Band, BustBonus, Deposit, Payments, Play, Profile, Rate, Result, YakumanMoney
from rules.profile.values import Text

__all__ = [
    "MAX_BYTES",
    "Band",
    "BustBonus",
    "ChipKind",
    "Chips",
    "Deposit",
    "Payments",
    "Play",
    "Profile",
    "Rate",
    "Result",
    "Ruling",
    "SheetLine",
    "Text",
    "YakumanMoney",
    "load_profile",
]
