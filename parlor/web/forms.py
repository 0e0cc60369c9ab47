"""The base of every form that writes. It calls a use case, and shows a refusal as a form error."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, Generic, cast
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from typing_extensions import TypeVar

from ledger.posting import Line
from parlor.web.access import StaffRequest
from parlor.web.fields import NumberField
from parlor.web.marks import Mark
from parlor.wording import describe_error
from parlor.wording.money import money
from rules.errors import RuleError
from tables.core.errors import Forbidden, Locked, NeedsApproval, NeedsConfirmation, Refusal
from tables.houses.pins import staff_by_pin
from tables.houses.profiles import token_names
from tables.models import Role, Staff
from tables.writing.path import Caller, plain, was_answered
from tables.writing.results import UseCaseResult

Returned = TypeVar("Returned", bound=UseCaseResult, default=UseCaseResult)


class ActionForm(forms.Form, Generic[Returned]):
    """Subclasses implement `act`. Render with forms/fields.html and forms/guards.html."""

    preview_template: str | None = None
    warning = ""
    approval_needed = ""
    # Set when the form comes back because what it showed has changed.
    is_refreshed = False
    # Set if the form's record has ended. It skips the refresh, so that the use case can say who ended it.
    is_too_late = False

    def __init__(self, request: StaffRequest, *, initial: dict[str, Any] | None = None) -> None:
        is_post = request.method == "POST"
        super().__init__(
            request.POST if is_post else None, request.FILES if is_post else None, initial=initial
        )
        self.request, self.house = request, request.house
        self.group_titles: dict[str, str] = {}

    def act(self, caller: Caller) -> Returned:
        raise NotImplementedError

    def preview(self) -> dict[str, Any]:
        """The context of `preview_template`, for the values entered so far."""
        return {}

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        """Let the query string prefill a field, as in `?fill-amount=780`."""
        filled = self.request.GET.get(f"fill-{field_name}")
        return super().get_initial_for_field(field, field_name) if filled is None else filled

    def basis(self) -> object:
        """The records and sums that the form shows besides its fields. If they change, the form is refreshed.

        Return anything that `plain` accepts.
        """
        return None

    def trial(self) -> tuple[Returned, list[Line]]:
        """Run `act` and roll back, returning its result and lines.

        No confirmation or approval is asked for.
        """
        lines: list[Line] = []
        return self.act(Caller(self.request.staff, trial_lines=lines)), lines

    @cached_property
    def mark(self) -> Mark:
        # A switch can take a field away, and what was typed in it must not be dropped unseen.
        return Mark.of(self, plain([self.house.features, self.basis()]))

    def preview_mark(self) -> Mark:
        """The mark that a preview carries. It may leave out what only the rest of the form shows."""
        return self.mark

    def mark_to_carry(self) -> str:
        """The mark to render. The form keeps its submitted mark until the user has been told of a change."""
        return self.data.get("mark") or str(self.mark)

    def submit(self) -> Returned | None:
        """The use case's result, or None with the reason added to the form."""
        if not self.is_bound:
            return None
        seen = Mark.read(self.data.get("mark", ""))
        caller = self._caller(seen)
        if seen and not self.is_too_late and self._has_changed(seen) and not was_answered(caller):
            self._refresh(seen)
            return None
        if not self.is_valid():
            return None
        try:
            approver = self._approver()
        except (Forbidden, Locked) as refusal:
            self.approval_needed = refusal.message
            return None
        except Refusal as refusal:
            self.add_error(None, refusal.message)
            return None
        try:
            return self.act(replace(caller, approver=approver))
        except NeedsConfirmation as refusal:
            self.warning = refusal.message
            if approver:
                # A PIN is never sent back to the page, so it has to be typed again.
                self.approval_needed = _("This needs a manager's approval.")
        except NeedsApproval as refusal:
            self.approval_needed = refusal.message
        except Refusal as refusal:
            self.refuse(refusal.field, refusal.message)
            if refusal.code == "key_reused":
                # Clear the key: the user has seen the error, so the next submission is a new request.
                self.replace("key", "")
        except RuleError as error:
            self.refuse(error.params.get("field"), self.describe(error))
        return None

    def describe(self, error: RuleError) -> str:
        return describe_error(error)

    def refuse(self, field: str | None, message: str) -> None:
        is_shown = field in self.fields and not self[str(field)].is_hidden
        self.add_error(field if is_shown else None, message)

    @cached_property
    def approvers(self) -> list[Staff]:
        managers = Staff.employees.filter(house=self.house, is_active=True).exclude(role=Role.STAFF)
        return list(managers.exclude(pin_hash="").order_by("role", "name"))

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        """Visible fields in order, with neighbours that share a title set side by side."""
        runs = groupby(self.visible_fields(), lambda field: self.group_titles.get(field.name, ""))
        return [(title, list(fields)) for title, fields in runs]

    def replace(self, name: str, value: str) -> None:
        """Change a submitted value before the form is shown again."""
        data = cast(QueryDict, self.data).copy()
        data[name] = value
        self.data = data

    def set_choices(self, name: str, choices: Iterable[tuple[Any, str]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = list(choices)

    def so_far(self, name: str) -> Any:
        """A field's cleaned value (its initial value if the form is unbound), or None if it is invalid."""
        try:
            return self.fields[name].clean(self[name].value()) if name in self.fields else None
        except forms.ValidationError:
            return None

    def add_token_fields(
        self,
        prefix: str,
        faces: Mapping[str, int],
        title: str,
        initial: Mapping[str, int] | None = None,
        *,
        focus: bool = False,
    ) -> None:
        names = token_names(self.house) if faces else {}
        for kind, face_value in faces.items():
            name = f"{prefix}-{kind}"
            label = f"{names.get(kind, kind)} ({money(face_value)})"
            self.fields[name] = NumberField(
                label=label, required=False, has_steps=True, initial=(initial or {}).get(kind)
            )
            self.fields[name].widget.attrs["autofocus"] = focus and kind == next(iter(faces))
            self.group_titles[name] = title

    def token_fields(self, prefix: str) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(f"{prefix}-")]

    def tokens(self, prefix: str) -> dict[str, int]:
        """The counts that have been typed, by kind."""
        counts = {
            field.name.removeprefix(f"{prefix}-"): self.so_far(field.name)
            for field in self.token_fields(prefix)
        }
        return {kind: count for kind, count in counts.items() if count is not None}

    def _caller(self, seen: Mark | None) -> Caller:
        return Caller(
            self.request.staff,
            self.data.get("key"),
            day_id=self._day_seen(),
            version_seen=self.house.write_count if seen else None,
            confirmed=bool(self.data.get("confirm")),
            warnings_seen=self.data["warned"].replace("\r\n", "\n") if "warned" in self.data else None,
        )

    def _has_changed(self, seen: Mark) -> bool:
        """Whether the records differ from when the form opened, either now or at its last preview."""
        previewed = Mark.read(self.data.get("previewed", ""))
        return seen != self.mark or (previewed is not None and previewed != self.preview_mark())

    def _refresh(self, seen: Mark) -> None:
        self.data = seen.refreshed_data(self)
        self.replace("mark", str(self.mark))
        self.replace("confirm", "")
        self.is_refreshed = True
        self.full_clean()

    def _approver(self) -> Staff | None:
        pin = self.data.get("approver_pin")
        if not pin or self.request.staff.is_accountant:
            return None
        return staff_by_pin(self.house, self.data.get("approver", ""), pin)

    def _day_seen(self) -> UUID | None:
        try:
            return UUID(self.data.get("day", ""))
        except ValueError:
            return None
