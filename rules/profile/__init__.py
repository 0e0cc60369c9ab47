"""Rule profiles: the model, and reading one from TOML."""

from rules.profile.loading import MAX_BYTES, load_profile
from rules.profile.model import Band, BustBonus, Deposit, Payments, Play, Profile, Rate, Result, YakumanMoney

__all__ = [
    "MAX_BYTES",
    "Band",
    "BustBonus",
    "Deposit",
    "Payments",
    "Play",
    "Profile",
    "Rate",
    "Result",
    "YakumanMoney",
    "load_profile",
]
