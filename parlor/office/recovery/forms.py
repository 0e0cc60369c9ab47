"""The recovery page's forms.

A clerk can open the page at an unlocked computer. So once there is a recovery sheet, both forms ask for it.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axes.utils import reset as lift_lock
from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from pyrage.x25519 import Identity

from parlor.backups import archives, recovery_key, retention
from parlor.backups.errors import BackupError, cause_of
from parlor.backups.recoveries import note_recovery
from parlor.backups.second_folder import typed_path
from parlor.office.backups.key_field import RecoveryKeyField
from parlor.office.recovery import process
from tables.core.errors import Refusal
from tables.houses.command_line import reset_password
from tables.models import User
from tables.outside.authenticators import clear_second_factor

_PASSWORD_INPUT = forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)


def owners_sheet() -> str:
    """The number of the sheet that must be shown. A shop that cannot open need not wait for its owner."""
    return "" if process.this.standby_cause else recovery_key.confirmed_sheet()


def _is_owners(key: Identity | None) -> bool:
    return key is not None and str(key.to_public()) == str(recovery_key.confirmed_key())


def _sheet_wanted(key: Identity | None) -> str:
    if key:
        return str(recovery_key.wrong_sheet(key, owners_sheet()))
    return _("Enter the key from recovery sheet No. %(number)s.") % {"number": owners_sheet()}


@dataclass(frozen=True)
class Offered:
    path: Path
    # None for a file that was named by hand.
    backup: retention.Backup | None = None


class RestoreForm(forms.Form):
    file = forms.ChoiceField(error_messages={"required": gettext_lazy("Choose a backup.")})
    key = RecoveryKeyField(required=False)
    owners_key = RecoveryKeyField(label=gettext_lazy("The present recovery key"), required=False)
    is_understood = forms.BooleanField(
        label=gettext_lazy("I understand that whatever was recorded after this backup must be entered again.")
    )

    def __init__(self, data: QueryDict | None, place: str) -> None:
        super().__init__(data)
        self.place, self.place_error, self.needs_two_keys = place, "", False
        try:
            self.offered = _offered_in(typed_path(place))
        except BackupError as error:
            self.offered, self.place_error = [], str(error)
        file = self.fields["file"]
        assert isinstance(file, forms.ChoiceField)
        file.choices = [(str(one.path), one.path.name) for one in self.offered]
        file.error_messages["invalid_choice"] = _("That backup is no longer there. Choose another.")
        self.sound = retention.last_sound([one.backup for one in self.offered if one.backup])
        self.asks_for_key = bool(owners_sheet()) or any(
            one.backup is None or one.backup.sheet for one in self.offered
        )
        if len(self.offered) == 1:
            file.initial = str(self.offered[0].path)

    def clean(self) -> None:
        self.needs_two_keys = "owners_key" in self.data
        if "file" not in self.cleaned_data or "key" not in self.cleaned_data:
            return
        path, key = Path(self.cleaned_data["file"]), self.cleaned_data["key"]
        try:
            if is_encrypted := archives.is_encrypted(path):
                if key is None:
                    raise BackupError(_("This copy is encrypted. Enter the recovery key from its sheet."))
                archives.require_key_of(path, key)
        except BackupError as error:
            self.add_error("key", str(error))
        except OSError as error:
            self.add_error("file", f"{path}: {cause_of(error)}")
        else:
            self._require_owner(key, is_encrypted)

    def _require_owner(self, key: Identity | None, is_encrypted: bool) -> None:
        second = self.cleaned_data.get("owners_key")
        if not owners_sheet() or _is_owners(key) or _is_owners(second) or "owners_key" in self.errors:
            return
        if is_encrypted:
            # Anyone can bring an encrypted file and its key.
            self.needs_two_keys = True
            self.add_error("owners_key", _sheet_wanted(second))
        else:
            self.add_error("key", _sheet_wanted(key))


def _offered_in(place: Path | None) -> list[Offered]:
    if place is None:
        # Where both folders have a backup, the data folder's needs no key.
        firsts = {backup.stem: backup for backup in reversed(retention.every_backup())}
        return [Offered(backup.path, backup) for backup in reversed(firsts.values())]
    try:
        if place.is_file():
            return [Offered(place)]
        if not place.is_dir():
            raise BackupError(_("There is no such file or folder. Check that its disk is plugged in."))
        backups = retention.backups_in(place, any_key=True)
    except OSError as error:
        raise BackupError(f"{place}: {error.strerror}") from error
    if not backups:
        raise BackupError(_("That folder has no automatic backups. For any other file, give its whole path."))
    return [Offered(backup.path, backup) for backup in backups]


class ResetForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.none(), empty_label="–", label=pgettext_lazy("setup", "User name")
    )
    password = forms.CharField(
        label=pgettext_lazy("recovery", "New password"),
        strip=False,
        max_length=200,
        widget=_PASSWORD_INPUT,
        help_text=gettext_lazy("At least 8 characters, and not only digits."),
    )
    password_again = forms.CharField(
        label=pgettext_lazy("setup", "Password again"), strip=False, max_length=200, widget=_PASSWORD_INPUT
    )
    clears_second_factor = forms.BooleanField(
        label=gettext_lazy("Also remove their two-step sign-in"),
        help_text=gettext_lazy(
            "For a lost phone, or if someone else knew the password. They set it up again."
        ),
        required=False,
        initial=True,
    )
    key = RecoveryKeyField(required=False)

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        users = User.objects.filter(memberships__is_active=True).distinct().order_by("username")
        user = self.fields["user"]
        assert isinstance(user, forms.ModelChoiceField)
        user.queryset = users
        if len(users) == 1:
            user.initial = users[0]
        if not owners_sheet():
            del self.fields["key"]

    def clean_password_again(self) -> None:
        if self.cleaned_data["password_again"] != self.data.get("password"):
            raise forms.ValidationError(pgettext_lazy("setup", "The two passwords differ."))

    def clean_key(self) -> Any:
        if not _is_owners(key := self.cleaned_data["key"]):
            raise forms.ValidationError(_sheet_wanted(key))
        return key

    def submit(self) -> User | None:
        """The user whose password was reset, or None with the reasons added to the form."""
        if not self.is_valid():
            return None
        user: User = self.cleaned_data["user"]
        try:
            reset_password(user, self.cleaned_data["password"])
        except Refusal as refusal:
            self.add_error("password", refusal.message)
            return None
        if self.cleaned_data["clears_second_factor"]:
            clear_second_factor(user)
        lift_lock(username=user.username)
        note_recovery(user.username)
        return user
