"""The desk's forms for a rental."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from parlor.desk.rentals.moments import across_midnight, local_time, moment_in, today
from parlor.web.access import StaffRequest
from parlor.web.fields import TypedDateField, TypedTimeField
from parlor.web.forms import ActionForm
from parlor.wording.money import money
from parlor.wording.rentals import explain, tariff_choice
from rules.tariffs import Terms
from tables.books.undo_window import UNDO_WINDOW
from tables.core.clock import latest_at, to_minute
from tables.core.errors import Refusal
from tables.models import Rental, Renter
from tables.models.sales import ItemKind
from tables.rentals import people, running
from tables.rentals.billing import Meter, renter_name
from tables.rentals.group_bills import others_on_bill
from tables.rentals.tariffs import tariffs_of, terms_of
from tables.sales.tabs import items_of
from tables.writing.path import Caller
from tables.writing.results import UseCaseResult

# The `within` limits for `across_midnight`: an end is measured from now, a start from the recorded start.
END_REACH, START_REACH = timedelta(hours=12), timedelta(hours=6)


def explain_meter(meter: Meter) -> dict[str, Any]:
    return explain(meter.bill, [renter_name(payer) if payer else "" for payer in meter.payers])


def goods_on(rental: Rental) -> int:
    return sum(item.net for item in items_of(rental.tab).filter(tag=ItemKind.GOODS))


def paid_on(rental: Rental) -> int:
    return sum(item.paid for item in items_of(rental.tab))


class RentalForm(ActionForm):
    def __init__(self, request: StaffRequest, meter: Meter, **initial: Any) -> None:
        super().__init__(request, initial=initial)
        self.meter, self.rental = meter, meter.rental
        self.is_too_late = not meter.is_running


class ChargeForm(RentalForm):
    """A form that shows the rental's charge and goods."""

    @cached_property
    def goods(self) -> int:
        return goods_on(self.rental)

    @cached_property
    def paid(self) -> int:
        return paid_on(self.rental)

    @cached_property
    def others(self) -> list[Rental]:
        return list(others_on_bill(self.rental))

    def basis(self) -> object:
        """Everything that the charge depends on, except the current time."""
        people = [(one.price_class, one.joined_at, one.left_at, one.share) for one in self.meter.renters]
        pauses = [(one.started_at, one.ended_at) for one in self.rental.pauses.all()]
        return (
            self.rental.table_id,
            self.rental.started_at,
            self.rental.terms,
            people,
            pauses,
            self.goods,
            self.paid,
        )


class MomentForm(RentalForm):
    date = TypedDateField(label=pgettext_lazy("rental", "Date"))
    time = TypedTimeField(label=pgettext_lazy("rental", "Time"))

    def __init__(self, request: StaffRequest, meter: Meter, title: str, **initial: Any) -> None:
        super().__init__(request, meter, **initial)
        self.title, self.group_titles = title, dict.fromkeys(("date", "time"), title)

    def refuse(self, field: str | None, message: str) -> None:
        super().refuse("time" if field in ("started_at", "ended_at") else field, message)


class StartTimeForm(MomentForm):
    def __init__(self, request: StaffRequest, meter: Meter) -> None:
        start = meter.rental.started_at
        date = today if meter.is_ahead_of_clock else timezone.localdate(start)
        super().__init__(request, meter, _("It really began at"), date=date, time=local_time(start))

    def act(self, caller: Caller) -> UseCaseResult:
        started_at, now = moment_in(self, "date", "time"), self.meter.now
        assert started_at
        if self.cleaned_data["date"] == self["date"].initial:
            started_at = across_midnight(started_at, min(self.meter.since, now), now, START_REACH)
        return running.correct_rental_start(caller, rental_id=self.rental.id, started_at=started_at)


class EndForm(MomentForm, ChargeForm):
    """Ends a rental. With no time typed, it ends at the minute that the preview showed."""

    preview_template = "desk/rentals/ending.html"

    def __init__(self, request: StaffRequest, meter: Meter) -> None:
        date = timezone.localdate(meter.rental.started_at) if meter.is_forgotten else today
        title = _("When they really left") if meter.is_forgotten else _("If they left earlier than now")
        super().__init__(request, meter, title, date=date)
        self.fields["time"].required = meter.is_forgotten
        self.fields["time"].widget.attrs["placeholder"] = ""

    def needs_time(self) -> bool:
        """Whether the date and time are shown unfolded."""
        is_wrong = self.has_error("date") or self.has_error("time")
        return self.meter.is_forgotten or is_wrong or bool(self["time"].value())

    def clean(self) -> None:
        if self.has_error("time") or self.cleaned_data.get("time") is not None:
            return
        if (date := self.cleaned_data.get("date")) and abs(date - today()).days > 1:
            self.add_error("time", _("Enter the time as well as the date."))
        elif (shown := self._shown_end()) and not self._is_fresh(shown):
            total = self.meter.bill.total
            if Meter(self.rental, shown, self.meter.zone).bill.total != total:
                message = _(
                    "While this was open, the charge became %(total)s. Check it, then press the button again."
                )
                self.add_error(None, message % {"total": money(total)})

    def preview(self) -> dict[str, Any]:
        until = self._typed_end()
        if not self.meter.is_running:
            return {}
        try:
            running.end_rental(
                Caller(self.request.staff, trial_lines=[]), rental_id=self.rental.id, ended_at=until
            )
        except Refusal as refusal:
            return {"problem": refusal.message}
        meter = Meter(self.rental, until or self.meter.now, self.meter.zone)
        return {"meter": meter, "bill": explain_meter(meter), "is_now": until is None}

    def act(self, caller: Caller) -> UseCaseResult:
        shown = self._shown_end()
        ended_at = self._typed_end() or (shown if shown and self._is_fresh(shown) else None)
        return running.end_rental(caller, rental_id=self.rental.id, ended_at=ended_at)

    def _typed_end(self) -> datetime | None:
        typed, start, now = moment_in(self, "date", "time"), self.meter.since, self.meter.now
        if typed is None or start <= typed <= now:
            return typed
        return across_midnight(typed, now, now, END_REACH)

    def _shown_end(self) -> datetime | None:
        try:
            return forms.DateTimeField().to_python(self.data.get("shown_end"))
        except forms.ValidationError:
            return None

    def _is_fresh(self, shown: datetime) -> bool:
        return timedelta() <= to_minute(self.meter.now) - shown <= UNDO_WINDOW


class TariffChangeForm(ChargeForm):
    preview_template = "desk/rentals/repricing.html"

    tariff = forms.ChoiceField(label=pgettext_lazy("rental", "Tariff"), widget=forms.RadioSelect)

    def __init__(self, request: StaffRequest, meter: Meter) -> None:
        super().__init__(request, meter)
        self.tariffs = list(tariffs_of(request.house))
        self.set_choices("tariff", [(one.id, tariff_choice(one.name, terms_of(one))) for one in self.tariffs])
        own = self.rental.tariff_name, self.rental.terms
        self.initial["tariff"] = next((one.id for one in self.tariffs if (one.name, one.terms) == own), None)

    def basis(self) -> object:
        return super().basis(), [one.terms for one in self.tariffs]

    def preview(self) -> dict[str, Any]:
        if not (tariff := self.so_far("tariff")):
            return {}
        try:
            trial = Caller(self.request.staff, trial_lines=[])
            return {**running.change_rental_tariff(trial, rental_id=self.rental.id, tariff_id=tariff)}
        except Refusal as refusal:
            return {"problem": refusal.message}

    def act(self, caller: Caller) -> UseCaseResult:
        return running.change_rental_tariff(
            caller, rental_id=self.rental.id, tariff_id=self.cleaned_data["tariff"]
        )


class WithdrawForm(ChargeForm):
    reason = forms.CharField(label=gettext_lazy("What happened"), required=False)

    def act(self, caller: Caller) -> UseCaseResult:
        return running.withdraw_rental(caller, rental_id=self.rental.id, **self.cleaned_data)


class JoinForm(RentalForm):
    name = forms.CharField(label=gettext_lazy("Their name, if wanted"), required=False)

    def __init__(self, request: StaffRequest, meter: Meter, **initial: Any) -> None:
        super().__init__(request, meter, **{"price_class": "", **initial})
        if meter.terms.classes:
            self.fields["price_class"] = _class_field(meter.terms)

    def act(self, caller: Caller) -> UseCaseResult:
        return people.join_rental(caller, rental_id=self.rental.id, **self.cleaned_data)


class RenterForm(JoinForm):
    def __init__(self, request: StaffRequest, meter: Meter, renter: Renter) -> None:
        times = {"joined_at": local_time(renter.joined_at), "left_at": local_time(renter.left_at)}
        super().__init__(request, meter, name=renter.name, price_class=renter.price_class, **times)
        self.renter = renter
        if renter.price_class and not meter.terms.class_named(renter.price_class):
            # They were charged under an earlier tariff, which had this class.
            self.fields["price_class"] = forms.CharField(widget=forms.HiddenInput)
        for name, label, if_empty in (
            ("joined_at", _("Joined at"), _("Empty: from the start")),
            ("left_at", _("Left at"), _("Empty: still here")),
        ):
            self.fields[name] = TypedTimeField(label=label, help_text=if_empty, required=False)
            self.fields[name].widget.attrs["placeholder"] = ""
            self.group_titles[name] = _("Their own time")

    def act(self, caller: Caller) -> UseCaseResult:
        typed = self.cleaned_data
        typed.update({name: self._moment(name) for name in ("joined_at", "left_at")})
        return people.correct_renter(caller, rental_id=self.rental.id, renter_id=self.renter.id, **typed)

    def _moment(self, name: str) -> datetime | None:
        """The field's time as a datetime. An unchanged time keeps its recorded date."""
        clock, recorded = self.cleaned_data[name], getattr(self.renter, name)
        if clock is None:
            return None
        return recorded if clock == local_time(recorded) else latest_at(clock, self.meter.now)


def _class_field(terms: Terms) -> forms.ChoiceField:
    choices = [("", _("Ordinary price")), *((one.name, one.name) for one in terms.classes)]
    label = pgettext_lazy("rental", "Class")
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=forms.RadioSelect)
