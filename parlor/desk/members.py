"""A member's record at the desk."""

from dataclasses import fields
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.desk.phrases import member_label
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import TypedDateField
from parlor.web.forms import ActionForm, Returned
from tables.board.regulars import summaries
from tables.core.errors import NeedsConfirmation
from tables.core.records import find
from tables.days.dates import today_in
from tables.members.merging import merge_members
from tables.members.register import MemberDetails, add_member, bar_member, edit_member, set_pairing
from tables.members.search import members_of, namesakes, search_members, sharing_phone
from tables.members.tags import tags_of
from tables.models import House, Member, Offer, Pairing
from tables.visits.balances import kept_between_visits
from tables.writing.path import Caller, was_answered
from tables.writing.results import Saved

_DETAILS = [field.name for field in fields(MemberDetails) if field.name != "card_code"]


class MemberForm(ActionForm[Saved]):
    name = forms.CharField(label=gettext_lazy("Name"), widget=forms.TextInput({"autofocus": True}))
    reading = forms.CharField(label=gettext_lazy("Reading"), required=False)
    nickname = forms.CharField(label=gettext_lazy("Nickname (for staff only)"), required=False)
    phone = forms.CharField(label=gettext_lazy("Phone"), required=False, widget=forms.TelInput)
    born_on = TypedDateField(
        label=gettext_lazy("Date of birth"),
        help_text=gettext_lazy("For example, 1980/4/1"),
        required=False,
        picker=False,
    )
    fee_class_id = forms.ChoiceField(label=gettext_lazy("Fee class"), required=False)
    card_code = forms.CharField(
        label=gettext_lazy("Member card (scan it here)"),
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    note = forms.CharField(label=gettext_lazy("Note"), required=False, widget=forms.Textarea({"rows": 2}))
    age_checked = forms.BooleanField(
        label=gettext_lazy("I have checked that they are 18 or over"), required=False
    )

    def __init__(self, request: StaffRequest, member: Member | None = None) -> None:
        known: dict[str, Any] = {"name": request.GET.get("name")}
        if member:
            known = {name: getattr(member, name) for name in _DETAILS}
            known["age_checked"] = member.is_known_adult_on(today_in(request.house))
        super().__init__(request, initial=known)
        self.member = member
        self.possible_duplicates: list[Member] = []
        self.is_too_late = bool(member and _has_ended(member))
        if member and member.has_card:
            self.fields["card_code"].help_text = _("They have a card. Leave this empty to keep it.")
        # Keep the member's own fee class as a choice even if retired, or saving would silently remove it.
        offered = Q(is_retired=False) | Q(pk=known.get("fee_class_id"))
        classes = Offer.objects.filter(offered, house=self.house, kind=Offer.Kind.FEE_CLASS)
        self.set_choices(
            "fee_class_id", [("", _("Standard")), *((offer.id, offer.name) for offer in classes)]
        )
        if not classes:
            self.fields["fee_class_id"].widget = forms.HiddenInput()

    def basis(self) -> object:
        return self.member and self.member.card_digest

    def act(self, caller: Caller) -> Saved:
        details = MemberDetails(**self.cleaned_data)
        if self.member:
            return edit_member(caller, member_id=self.member.id, details=details)
        if not (caller.confirmed or was_answered(caller)):
            self._ask_about_duplicates(details)
        return add_member(caller, details=details)

    def _ask_about_duplicates(self, details: MemberDetails) -> None:
        if others := namesakes(self.house, details.name):
            message = _("There is already a member of that name: %(members)s. Is this someone else?")
        elif others := sharing_phone(self.house, details.phone):
            message = _(
                "There is already a member with that phone number: %(members)s. Is this someone else?"
            )
        else:
            return
        self.possible_duplicates = others
        raise NeedsConfirmation("namesake", message % {"members": ", ".join(map(member_label, others))})


class OtherMemberForm(ActionForm[Returned]):
    """Picks a second member from the matches that the preview lists."""

    preview_template = "desk/member_choices.html"
    query = forms.CharField(
        label=gettext_lazy("Find the other member"),
        required=False,
        widget=forms.SearchInput({"autofocus": True}),
    )

    def __init__(self, request: StaffRequest, member: Member, query: str = "") -> None:
        super().__init__(request, initial={"query": query})
        self.member = member

    def preview(self) -> dict[str, Any]:
        matches = search_members(self.house, self.so_far("query") or "")
        return {"members": matches.filter(is_anonymised=False).exclude(pk=self.member.pk)[:8]}

    def clean(self) -> None:
        if not self.data.get("other"):
            raise forms.ValidationError(_("Choose the other member."))


class PairingForm(OtherMemberForm[Saved]):
    wish = forms.ChoiceField(label=gettext_lazy("Seating"), choices=Pairing.Wish, widget=forms.RadioSelect)
    field_order = ["wish", "query"]

    def act(self, caller: Caller) -> Saved:
        return set_pairing(
            caller, member_id=self.member.id, other_id=self.data["other"], wish=self.cleaned_data["wish"]
        )


class MergeForm(OtherMemberForm[Saved]):
    def act(self, caller: Caller) -> Saved:
        return merge_members(caller, member_id=self.member.id, duplicate_id=self.data["other"])


class BarForm(ActionForm[Saved]):
    reason = forms.CharField(label=gettext_lazy("Reason"), widget=forms.TextInput({"autofocus": True}))

    def __init__(self, request: StaffRequest, member: Member) -> None:
        super().__init__(request)
        self.member = member

    def basis(self) -> object:
        return [self.member.name, self.member.bar_reason]

    def act(self, caller: Caller) -> Saved:
        return bar_member(caller, member_id=self.member.id, reason=self.cleaned_data["reason"])


def _member(request: StaffRequest, member_id: str) -> Member:
    return find(members_of(request.house).select_related("fee_class"), member_id)


def _has_ended(member: Member) -> bool:
    return member.is_anonymised or member.merged_into_id is not None


def member_context(house: House, member: Member) -> dict[str, Any]:
    """What a member's dialog and their page both show."""
    return {
        "member": member,
        "summary": summaries(house, [member])[0],
        "is_minor": member.is_minor_on(today_in(house)),
        "kept": kept_between_visits(house, member),
        "tags": tags_of([member])[member.id],
    }


def _dialog(request: StaffRequest, member: Member) -> HttpResponse:
    return show_dialog(request, "desk/member.html", member_context(request.house, member))


def _saved(request: StaffRequest, result: Saved) -> HttpResponse:
    """Go back to the member's dialog, unless their page is already behind the form."""
    if (request.htmx.current_url_abs_path or "").startswith(reverse("regulars:member", args=[result["id"]])):
        return done(request, _("Saved."))
    return done(request, _("Saved."), _dialog(request, _member(request, result["id"])))


@staff_page()
def member_dialog(request: StaffRequest, member: str) -> HttpResponse:
    return _dialog(request, _member(request, member))


@staff_page()
def new(request: StaffRequest) -> HttpResponse:
    return form_dialog(
        MemberForm(request), lambda result: redirect("desk:check-in", result["id"]), "desk/new_member.html"
    )


@staff_page()
def edit(request: StaffRequest, member: str) -> HttpResponse:
    # Find merged members too, so that a form saved after a merge can explain it and keep what was typed.
    person = find(Member.objects.filter(house=request.house), member)
    if _has_ended(person) and request.method != "POST":
        return _dialog(request, person.merged_into or person)
    form = MemberForm(request, person)
    return form_dialog(
        form, lambda result: _saved(request, result), title=member_label(person), submit=_("Save")
    )


@staff_page()
def pair(request: StaffRequest, member: str) -> HttpResponse:
    person = _member(request, member)
    form, title = PairingForm(request, person), f"{person.name} · {_('Seating wishes')}"
    return form_dialog(form, lambda result: _saved(request, result), title=title, submit=_("Save"))


@staff_page()
def merge(request: StaffRequest, member: str) -> HttpResponse:
    person = _member(request, member)
    intro = _("The duplicate's visits and balance move to %(member)s. A merge cannot be undone.")
    return form_dialog(
        MergeForm(request, person, person.name),
        lambda result: _saved(request, result),
        title=_("Merge a duplicate"),
        intro=intro % {"member": member_label(person)},
        submit=_("Merge"),
        is_dangerous=True,
    )


@staff_page()
def bar(request: StaffRequest, member: str) -> HttpResponse:
    person = _member(request, member)
    return form_dialog(
        BarForm(request, person),
        lambda result: _saved(request, result),
        title=f"{member_label(person)} · {_('Bar from entry')}",
        submit=_("Bar from entry"),
        is_dangerous=True,
    )
