"""The write path that every use case runs in.

It provides the transaction, lock, permission check, idempotency, warnings and audit line, and increments the
house's `write_count`.
"""

import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, cast
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import F
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from ledger import posting
from ledger.books import lock_book
from ledger.locking import write_transaction
from ledger.models import Entry
from tables.core import clock
from tables.core.errors import BadInput, Conflict, Forbidden, NeedsApproval, NeedsConfirmation, Overtaken
from tables.models import AuditLine, Day, House, Role, Staff, WriteKey
from tables.writing.drawer import drawer_warnings
from tables.writing.notices import Notice, announce
from tables.writing.results import UseCaseResult

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Returned = TypeVar("Returned", bound=UseCaseResult, covariant=True)
Arguments = ParamSpec("Arguments")
KEY_LENGTH = 200


@dataclass(frozen=True)
class Caller:
    """Who makes a request, and what their screen showed when they made it."""

    staff: Staff
    key: str | None = None
    approver: Staff | None = None
    token_id: UUID | None = None
    # The business day that their screen showed, and the house's `write_count` when the screen was checked.
    day_id: UUID | None = None
    version_seen: int | None = None
    # A confirmation covers the warnings in `warnings_seen`, or every warning if that is None.
    confirmed: bool = False
    warnings_seen: str | None = None
    skips_routine_warnings: bool = False
    # If this is a list, the request is a dry run: its lines are collected here and it is rolled back.
    trial_lines: list[posting.Line] | None = None

    def confirming(self) -> "Caller":
        return dataclasses.replace(self, confirmed=True)

    def has_confirmed(self, warning: str) -> bool:
        """Whether this warning was confirmed. Whole lines must match, as one warning may contain another."""
        seen = self.warnings_seen
        return self.confirmed and (seen is None or f"\n{warning}\n" in f"\n{seen}\n")


@dataclass
class Write:
    """One locked transaction. Pass it in place of a `Caller` to nest another use case in it."""

    caller: Caller
    day: Day
    now: datetime
    approved_by: Staff | None = None
    entry: Entry | None = None
    details: dict[str, Any] = field(default_factory=dict)
    posted: list[tuple[str, list[posting.Line]]] = field(default_factory=list)
    entry_ids: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def house(self) -> House:
        return self.day.house

    @property
    def staff(self) -> Staff:
        return self.caller.staff

    @property
    def business_date(self) -> date:
        """The open day's date, or today's while the shop is closed."""
        return self.day.date or self.now.astimezone(self.house.zone).date()

    def require(self, role: Role, why: str | None = None) -> None:
        if self.staff.holds(role):
            return
        if role != Role.MANAGER or not self.staff.is_active or self.staff.is_accountant:
            raise Forbidden("forbidden", _("Your role does not allow this."))
        if self.caller.trial_lines is not None:
            return
        approver = self.caller.approver
        if not (approver and approver.house_id == self.house.id and approver.holds(role)):
            # Ask for confirmation first, so that the clerk checks the figures before fetching a manager.
            self.require_confirmation()
            raise NeedsApproval("needs_approval", why or _("This needs a manager's approval."))
        self.approved_by = approver

    def warn(self, *warnings: str, routine: bool = False) -> None:
        """Require confirmation before committing. Some API routes skip `routine` warnings."""
        if not (routine and self.caller.skips_routine_warnings):
            self.warnings += warnings

    @contextmanager
    def without_warnings(self) -> Iterator[None]:
        kept = list(self.warnings)
        try:
            yield
        finally:
            self.warnings = kept

    def require_confirmation(self) -> None:
        if not all(map(self.caller.has_confirmed, self.warnings)):
            raise NeedsConfirmation("needs_confirmation", "\n".join(dict.fromkeys(self.warnings)))

    def require_open_day(self) -> Day:
        if not self.day.is_open:
            raise Conflict("no_open_day", _("No business day is open. Open the day first."))
        return self.day

    def post(
        self,
        kind: str,
        lines: Iterable[posting.Line],
        *,
        subject: UUID | None = None,
        facts: dict[str, Any] | None = None,
        note: str = "",
        reverses: Entry | None = None,
        amends: Entry | None = None,
        occurred_at: datetime | None = None,
    ) -> Entry:
        lines = list(lines)
        self.entry = posting.post(
            period=self.day.period,
            kind=kind,
            lines=lines,
            author=self.staff.id,
            approver=self.approved_by.id if self.approved_by else None,
            occurred_at=occurred_at or self.now,
            recorded_at=self.now,
            subject=subject,
            facts=facts,
            note=note,
            reverses=reverses,
            amends=amends,
        )
        self.posted.append((kind, lines))
        self.entry_ids.append(str(self.entry.id))
        return self.entry


class Topic(StrEnum):
    """Where the audit trail lists a use case."""

    ROUTINE = "routine"
    CORRECTIONS = "corrections"
    VOIDS = "voids"
    APPROVALS = "approvals"
    SETTINGS = "settings"


@dataclass(frozen=True)
class UseCase(Generic[Arguments, Returned]):
    """A function that runs in the write path. Call it with a `Caller`, or with a `Write` to nest it."""

    # Stored in audit lines and idempotency keys, and shown as the API's operation id. Never change one.
    action: str
    label: "StrOrPromise"
    topic: Topic
    role: Role
    # The fields of its result that are not stored, and so are missing from a replay.
    secrets: tuple[str, ...]
    function: Callable[Concatenate[Write, Arguments], Returned]
    # Whether an accountant may call it too. Only what concerns their own login does.
    accountant: bool = False

    def __call__(
        self, caller: Caller | Write, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Returned:
        if isinstance(caller, Write):
            self._admit(caller)
            return self.function(caller, *args, **kwargs)
        with write_transaction():
            write = _begin(caller)
            self._admit(write)
            fingerprints = _fingerprints(caller, self.action, args, kwargs)
            if (earlier := _earlier_result(caller, fingerprints)) is not None:
                return cast(Returned, earlier)
            _refuse_stale_screen(write)
            day = write.day
            answer: Returned = plain(self.function(write, *args, **kwargs))
            if caller.trial_lines is not None:
                caller.trial_lines.extend(line for _kind, lines in write.posted for line in lines)
                transaction.set_rollback(True)
                return answer
            write.warn(*drawer_warnings(write.staff, write.posted))
            write.require_confirmation()
            _audit(write, self.action, day, answer.get("id"))
            announce(Notice(write.house.id, write.house.write_count + 1, self.topic == Topic.SETTINGS))
            if caller.key:
                _store_result(
                    write, fingerprints[0], {k: v for k, v in answer.items() if k not in self.secrets}
                )
            return answer

    def _admit(self, write: Write) -> None:
        if not write.staff.may_use(self.role, accountant=self.accountant):
            write.require(self.role)


def use_case(
    action: str,
    label: "StrOrPromise",
    *,
    topic: Topic = Topic.ROUTINE,
    role: Role = Role.STAFF,
    secrets: tuple[str, ...] = (),
    accountant: bool = False,
) -> Callable[[Callable[Concatenate[Write, Arguments], Returned]], UseCase[Arguments, Returned]]:
    return lambda function: UseCase(action, label, topic, role, secrets, function, accountant)


def plain(value: object) -> Any:
    """The value as it comes back from a JSON column."""
    return json.loads(_to_json(value))


def was_answered(caller: Caller) -> bool:
    """Whether this key was already used. A screen then skips warnings that the first request would cause."""
    return bool(caller.key) and str(caller.key).isprintable() and bool(_stored_results(caller))


def _begin(caller: Caller) -> Write:
    lock_book(caller.staff.house.book_id)
    day = Day.objects.select_related("house", "period").get(house_id=caller.staff.house_id, closed_at=None)
    return Write(caller, day, clock.now())


def _refuse_stale_screen(write: Write) -> None:
    if write.caller.day_id not in (None, write.day.id):
        raise Conflict(
            "stale_day",
            _("This screen belongs to a business day that has been closed. Reload it and start again."),
        )
    if write.caller.version_seen not in (None, write.house.write_count):
        raise Overtaken


def _earlier_result(caller: Caller, fingerprints: list[str]) -> UseCaseResult | None:
    if not caller.key:
        return None
    if len(caller.key) > KEY_LENGTH or not caller.key.isprintable():
        message = _("An idempotency key is at most %(most)s printable characters.") % {"most": KEY_LENGTH}
        raise BadInput("bad_key", message)
    for first_fingerprint, answer in _stored_results(caller):
        if first_fingerprint not in fingerprints:
            raise Conflict(
                "key_reused",
                _(
                    "This request was already recorded with other contents. "
                    "Check the record, then start again."
                ),
            )
        return dict(answer)
    return None


def _store_result(write: Write, fingerprint: str, answer: UseCaseResult) -> None:
    WriteKey.objects.create(
        house=write.house,
        caller=_scope(write.caller),
        key=write.caller.key or "",
        fingerprint=fingerprint,
        answer=answer,
        created_at=write.now,
    )


def _audit(write: Write, action: str, day: Day, subject: Any) -> None:
    House.objects.filter(pk=write.house.id).update(write_count=F("write_count") + 1)
    AuditLine.objects.create(
        house=write.house,
        number=write.house.write_count + 1,
        action=action,
        actor=write.staff,
        approver=write.approved_by,
        day=day,
        subject=subject,
        entry=write.entry,
        details=plain(write.details),
        at=write.now,
    )


def _stored_results(caller: Caller) -> list[tuple[str, UseCaseResult]]:
    keys = WriteKey.objects.filter(house_id=caller.staff.house_id, caller=_scope(caller), key=caller.key)
    return list(keys.values_list("fingerprint", "answer"))


def _scope(caller: Caller) -> UUID:
    return caller.token_id or caller.staff.id


def _fingerprints(caller: Caller, action: str, args: object, kwargs: dict[str, object]) -> list[str]:
    """The request's fingerprint, plus the one that version 0.1.0 stored for use cases without warnings."""
    if not caller.key:
        return []
    confirm = caller.confirmed or caller.skips_routine_warnings
    spellings = [{**kwargs, "confirm": confirm}, *([] if confirm else [kwargs])]
    requests = [_to_json([action, args, spelling], sort_keys=True) for spelling in spellings]
    # Keyed, because a request may hold a PIN, and a plain hash of four digits hides nothing.
    return [salted_hmac("write-key", request, algorithm="sha256").hexdigest() for request in requests]


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        if isinstance(o, datetime):
            return o.isoformat()
        if hasattr(o, "to_json"):
            return o.to_json()
        if dataclasses.is_dataclass(o) and not isinstance(o, type):
            return {part.name: getattr(o, part.name) for part in dataclasses.fields(o)}
        return super().default(o)


def _to_json(value: object, *, sort_keys: bool = False) -> str:
    return json.dumps(value, cls=_Encoder, sort_keys=sort_keys)
