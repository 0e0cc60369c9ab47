"""The dialogs that edit a member's tags, contacts and consent."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from parlor.desk.dialogs import saving_dialog
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm
from tables.core.records import find
from tables.members.contacts import sees_addresses, set_contact_consent, set_member_contacts
from tables.members.tags import MOST_TAGS, house_tags, set_member_tags, tags_of
from tables.models import Member
from tables.writing.path import Caller
from tables.writing.results import Saved

TAGS_OFFERED = 24


class AboutMemberForm(ActionForm[Saved]):
    """Finds merged members too, so that a form saved after a merge can explain it and keep what was typed."""

    def __init__(self, request: StaffRequest, member_id: UUID) -> None:
        super().__init__(request)
        self.member = find(Member.objects.filter(house=self.house), member_id)
        self.is_too_late = self.member.is_anonymised or self.member.merged_into_id is not None


class TagsForm(AboutMemberForm):
    chosen = forms.MultipleChoiceField(
        label=gettext_lazy("Tags"), required=False, widget=forms.CheckboxSelectMultiple
    )
    tags = forms.CharField(
        label=gettext_lazy("New tags"),
        help_text=gettext_lazy("Separate them with commas. Guests never see them."),
        required=False,
    )

    def __init__(self, request: StaffRequest, member_id: UUID) -> None:
        super().__init__(request, member_id)
        own = self.initial["chosen"] = tags_of([self.member])[self.member.id]
        # A ticked tag stays a choice even if its last holder has lost it meanwhile.
        ticked = request.POST.getlist("chosen")[:MOST_TAGS]
        names = dict.fromkeys([*list(house_tags(self.house))[:TAGS_OFFERED], *own, *ticked])
        self.set_choices("chosen", [(name, name) for name in names])
        if not names:
            del self.fields["chosen"]

    def act(self, caller: Caller) -> Saved:
        tags = [*self.cleaned_data.get("chosen", []), self.cleaned_data["tags"]]
        return set_member_tags(caller, member_id=self.member.id, tags=tags)


class ContactsForm(AboutMemberForm):
    emergency_name = forms.CharField(
        label=gettext_lazy("Emergency contact"),
        help_text=gettext_lazy("Their name, and how they are related."),
        required=False,
    )
    emergency_phone = forms.CharField(
        label=gettext_lazy("Emergency contact's phone"), required=False, widget=forms.TelInput
    )
    address = forms.CharField(label=pgettext_lazy("home", "Address"), required=False)

    def __init__(self, request: StaffRequest, member_id: UUID) -> None:
        super().__init__(request, member_id)
        self.sees_address = sees_addresses(request.staff)
        shown = [name for name in self.fields if name != "address" or self.sees_address]
        self.initial.update({name: getattr(self.member, name) for name in shown})
        self.fields["address"].help_text = (
            _("One is on record, which only managers see. Leave this empty to keep it.")
            if self.member.address and not self.sees_address
            else _("Once it is saved, only managers see it.")
        )

    def act(self, caller: Caller) -> Saved:
        typed = dict(self.cleaned_data)
        if not (self.sees_address or typed["address"]):
            del typed["address"]
        return set_member_contacts(caller, member_id=self.member.id, **typed)


class ConsentForm(AboutMemberForm):
    answer = forms.ChoiceField(
        label=gettext_lazy("May the shop contact them when a table is one short?"),
        choices=[("yes", gettext_lazy("They agree")), ("no", gettext_lazy("They do not agree"))],
        widget=forms.RadioSelect,
        error_messages={"required": gettext_lazy("Ask the guest, then choose their answer.")},
    )
    contact_by = forms.CharField(
        label=gettext_lazy("How to reach them"),
        help_text=gettext_lazy("Such as “LINE, weekday evenings only”. Leave it empty for their phone."),
        required=False,
    )

    def __init__(self, request: StaffRequest, member_id: UUID) -> None:
        super().__init__(request, member_id)
        self.initial["contact_by"] = self.member.contact_by
        if self.member.contact_answered_at:
            self.initial["answer"] = "yes" if self.member.may_contact else "no"

    def act(self, caller: Caller) -> Saved:
        return set_contact_consent(
            caller,
            member_id=self.member.id,
            may_contact=self.cleaned_data["answer"] == "yes",
            contact_by=self.cleaned_data["contact_by"],
        )


def _dialog(form: AboutMemberForm, subject: str) -> HttpResponse:
    return saving_dialog(form, f"{form.member.name} · {subject}")


@staff_page()
def tags(request: StaffRequest, member: UUID) -> HttpResponse:
    return _dialog(TagsForm(request, member), _("Tags"))


@staff_page()
def contacts(request: StaffRequest, member: UUID) -> HttpResponse:
    return _dialog(ContactsForm(request, member), _("Emergency contact and address"))


@staff_page()
def consent(request: StaffRequest, member: UUID) -> HttpResponse:
    return _dialog(ConsentForm(request, member), _("Consent to be contacted"))
