"""The course of a game, hand by hand; docs/settlement.md gives the rules."""

from rules.course.hands import Hand, parse_hand, parse_hands
from rules.course.state import Ending, GameState, final_outcome, start
from rules.course.step import may_stop, play, replay

__all__ = [
    "Ending",
    "GameState",
    "Hand",
    "final_outcome",
    "may_stop",
    "parse_hand",
    "parse_hands",
    "play",
    "replay",
    "start",
]
