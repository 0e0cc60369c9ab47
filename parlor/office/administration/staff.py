"""Staff: their roles, PINs and logins."""

from typing import Any
from uuid import UUID

from axes.utils import reset as lift_lock
from django import forms
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django_htmx.http import HttpResponseClientRedirect

from parlor.accounts.views import PIN_INPUT
from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.office.administration.actions import ButtonForm, PasswordForm, saving_dialog
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm
from tables.core.records import Id, find
from tables.houses import administration
from tables.houses.staffing import add_staff, set_staff_pin
from tables.models import Role, Staff, User
from tables.writing.path import Caller
from tables.writing.results import Saved, UseCaseResult


def _pin_field(*, required: bool) -> forms.CharField:
    return forms.CharField(
        label=_("New PIN (4 to 8 digits)"),
        required=required,
        help_text=_("For taking over a terminal that is already signed in."),
        widget=forms.PasswordInput(PIN_INPUT, render_value=True),
    )


class PersonForm(ActionForm[Saved]):
    name = forms.CharField(label=pgettext_lazy("import", "Name"), widget=forms.TextInput({"autofocus": True}))

    def __init__(self, request: StaffRequest, person: Staff | None = None) -> None:
        super().__init__(
            request, initial={"name": person.name, "role": person.role} if person else {"role": Role.STAFF}
        )
        self.person = person
        roles = [Role.STAFF]
        if request.staff.holds(Role.OWNER):
            roles += [Role.MANAGER, Role.OWNER, Role.ACCOUNTANT]
        self.fields["role"] = forms.ChoiceField(
            label=_("Role in the house"),
            choices=[(role.value, role.label) for role in roles],
            widget=forms.RadioSelect,
            help_text=_("Staff work the desk. Managers approve and use the office. Owners appoint managers."),
        )
        if Role.ACCOUNTANT in roles:
            self.fields["role"].help_text = " ".join(
                [str(self.fields["role"].help_text), _("An accountant only reads the month's figures.")]
            )
        if person is None:
            self.fields["pin"] = _pin_field(required=False)

    def act(self, caller: Caller) -> Saved:
        if self.person:
            return administration.edit_staff(caller, staff_id=self.person.id, **self.cleaned_data)
        return add_staff(caller, **self.cleaned_data)


class PinForm(ActionForm[Saved]):
    def __init__(self, request: StaffRequest, person: Staff) -> None:
        super().__init__(request)
        self.person, self.fields["pin"] = person, _pin_field(required=True)

    def act(self, caller: Caller) -> Saved:
        return set_staff_pin(caller, staff_id=self.person.id, pin=self.cleaned_data["pin"])


class LoginForm(PasswordForm[Saved]):
    """Creates a login for someone who has none, or else sets a new password."""

    username = forms.CharField(
        label=pgettext_lazy("setup", "User name"),
        widget=forms.TextInput({"autocapitalize": "none"}),
        help_text=gettext_lazy("For signing in. No spaces."),
    )

    def __init__(self, request: StaffRequest, person: Staff) -> None:
        super().__init__(request)
        self.person = person
        if person.user_id:
            del self.fields["username"]
        for name, label in (("password", _("Password to set")), ("again", _("The same again"))):
            widget = forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
            self.fields[name] = forms.CharField(label=label, strip=False, max_length=200, widget=widget)
        self.fields["password"].help_text = _("At least 8 characters, and not only digits.")
        self.ask_own_password()
        if person == request.staff:
            self.fields["own_password"].label = _("Current password")

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError(pgettext_lazy("setup", "The two passwords differ."))

    def act(self, caller: Caller) -> Saved:
        self.confirm_own_password()
        password = self.cleaned_data["password"]
        if "username" in self.fields:
            username = self.cleaned_data["username"]
            return administration.give_login(
                caller, staff_id=self.person.id, username=username, password=password
            )
        result = administration.set_password(caller, staff_id=self.person.id, password=password)
        lift_lock(username=result["username"])
        if self.person.user_id == self.request.user.pk == caller.staff.user_id:
            update_session_auth_hash(self.request, User.objects.get(username=result["username"]))
        return result


class SharedLoginForm(PasswordForm[Saved]):
    def __init__(self, request: StaffRequest, person: Staff) -> None:
        super().__init__(request)
        self.person = person
        logins = administration.shareable_logins(request.staff).order_by("username")
        self.fields["user"] = forms.ChoiceField(
            label=pgettext_lazy("setup", "User name"),
            choices=[("", ""), *logins.values_list("id", "username")],
        )
        self.ask_own_password()

    def act(self, caller: Caller) -> Saved:
        self.confirm_own_password()
        return administration.share_login(caller, staff_id=self.person.id, user_id=self.cleaned_data["user"])


@staff_page(Role.MANAGER)
def staff_list(request: StaffRequest) -> HttpResponse:
    people = Staff.objects.filter(house=request.house).select_related("user").order_by("name")
    by_rank = sorted(people, key=lambda person: (not person.is_active, -Role.values.index(person.role)))
    rows = [(person, _may_manage(request.staff, person)) for person in by_rank]
    return render(request, "office/administration/staff.html", {"people": rows})


@staff_page(Role.MANAGER)
def add(request: StaffRequest) -> HttpResponse:
    def offer_login(result: Saved) -> HttpResponse:
        return done(
            request, _("The change is saved."), _person_dialog(request, _person(request, result["id"]))
        )

    intro = _("A PIN is enough to work the desk. A login, for signing in on a new device, can be given next.")
    return form_dialog(PersonForm(request), offer_login, title=_("Add staff"), intro=intro, submit=_("Save"))


@staff_page(Role.MANAGER)
def person(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    return _person_dialog(request, _person(request, staff_id))


@staff_page(Role.MANAGER)
def edit(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person = _person(request, staff_id)
    return _dialog_that_may_demote(PersonForm(request, person), title=person.name, submit=_("Save"))


@staff_page(Role.MANAGER)
def pin(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person = _person(request, staff_id)
    if person == request.staff:
        # Your own PIN is changed on another page, which asks for the current one.
        raise PermissionDenied
    return saving_dialog(PinForm(request, person), person.name)


@staff_page(Role.MANAGER)
def login(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person = _person(request, staff_id)
    return saving_dialog(LoginForm(request, person), person.name)


@staff_page(Role.OWNER)
def shared_login(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person = _person(request, staff_id)
    intro = _("Someone who works in another of your houses can use the same login here.")
    return saving_dialog(SharedLoginForm(request, person), person.name, intro=intro)


@staff_page(accountant=True)
def own_password(request: StaffRequest) -> HttpResponse:
    return saving_dialog(LoginForm(request, request.staff), _("Change your password"))


@staff_page(Role.MANAGER)
def activity(request: StaffRequest, staff_id: UUID, is_active: bool) -> HttpResponse:
    person = _person(request, staff_id)
    form = ButtonForm(request, administration.set_staff_active, staff_id=person.id, is_active=is_active)
    if is_active:
        return saving_dialog(
            form, person.name, intro=_("Their PIN and login work again."), submit=_("Reinstate")
        )
    intro = _("They can no longer work here, and their API tokens are revoked. What they recorded stays.")
    return _dialog_that_may_demote(
        form,
        title=f"{person.name} · {_('Deactivate')}",
        intro=intro,
        submit=_("Deactivate"),
        is_dangerous=True,
    )


def _may_manage(actor: Staff, person: Staff) -> bool:
    return actor.holds(Role.OWNER) or person.role == Role.STAFF


def _person(request: StaffRequest, staff_id: Id) -> Staff:
    person = find(Staff.objects.filter(house=request.house).select_related("user"), staff_id)
    if not _may_manage(request.staff, person):
        raise PermissionDenied
    return person


def _person_dialog(request: StaffRequest, person: Staff) -> HttpResponse:
    can_share = request.staff.holds(Role.OWNER) and administration.shareable_logins(request.staff).exists()
    return show_dialog(
        request, "office/administration/person.html", {"person": person, "can_share": can_share}
    )


def _dialog_that_may_demote(form: ActionForm[Any], **context: Any) -> HttpResponse:
    """A form dialog that redirects to the board if the user has just lost the right to see this page."""
    request = form.request

    def then(result: UseCaseResult) -> HttpResponse:
        request.staff.refresh_from_db()
        if request.htmx and not request.staff.is_manager:
            return HttpResponseClientRedirect(reverse("desk:board"))
        return done(request, _("The change is saved."))

    return form_dialog(form, then, "forms/dialog.html", **context)
