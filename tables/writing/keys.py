"""Looking at idempotency keys from outside a write."""

from tables.writing.models import WriteKey
from tables.writing.path import Caller


def was_answered(caller: Caller) -> bool:
    """Whether this is a resend, for a screen whose own warnings the first request would now set off."""
    keys = WriteKey.objects.filter(house_id=caller.staff.house_id, caller=caller.token_id or caller.staff.id)
    return bool(caller.key) and str(caller.key).isprintable() and keys.filter(key=caller.key).exists()
