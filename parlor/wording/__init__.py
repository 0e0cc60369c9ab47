"""The rules' codes in the user's language."""

from parlor.wording.conduct import word_offence, word_text
from parlor.wording.errors import word_error, word_problem
from parlor.wording.figures import word_seat
from parlor.wording.keys import word_key, word_rounding, word_token
from parlor.wording.lines import word_line

__all__ = [
    "word_error",
    "word_key",
    "word_line",
    "word_offence",
    "word_problem",
    "word_rounding",
    "word_seat",
    "word_text",
    "word_token",
]
