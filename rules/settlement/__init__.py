"""Settling a finished game; docs/settlement.md gives the steps."""

from rules.settlement.lines import Line
from rules.settlement.money import has_stakes
from rules.settlement.settle import Settlement, settle

__all__ = ["Line", "Settlement", "has_stakes", "settle"]
