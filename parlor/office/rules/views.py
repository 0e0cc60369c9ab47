"""The house's profiles: listing, adding, editing, retiring, their history, and their files."""

from hashlib import sha256
from itertools import pairwise
from uuid import UUID

from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from parlor.desk.dialogs import done, form_dialog
from parlor.office.administration.actions import ButtonForm
from parlor.office.rules.changes import describe_changes
from parlor.office.rules.editor import Editor
from parlor.office.rules.importing import ImportForm
from parlor.printing.rule_sheet import describe_scores
from parlor.web.access import StaffRequest, staff_page
from rules.errors import ProfileError
from rules.presets import preset_names, preset_text
from rules.presets.hand_offer import with_hands
from rules.profile import load_profile
from rules.profile.editing import pays_for_results, profile_text, with_free_rate_ids
from tables.core.records import find
from tables.houses.profiles import house_rates, local_name, profile_of
from tables.models import Role, RuleSet, RuleVersion
from tables.setup.rule_sets import retire_rule_set

VERSIONS_ON_A_PAGE = 20


def _current(request: StaffRequest, rule_set_id: UUID | str) -> RuleVersion:
    rule_set = find(
        RuleSet.objects.filter(house=request.house, copied_from=None).select_related("current"), rule_set_id
    )
    return rule_set.current or get_object_or_404(RuleVersion.objects.none())


def _listed(request: StaffRequest) -> list[dict[str, object]]:
    rule_sets = RuleSet.objects.filter(house=request.house, copied_from=None).select_related(
        "current__author"
    )
    profiles = [
        (each, profile_of(each.current_id)) for each in rule_sets.order_by("position") if each.current_id
    ]
    return [
        {"rule_set": each, "profile": profile, "scores": describe_scores(profile)}
        for each, profile in profiles
    ]


@staff_page()
def rule_sets(request: StaffRequest) -> HttpResponse:
    """List the rule sets. Staff may open this page to print; the other pages need a manager."""
    return render(request, "office/rules/list.html", {"listed": _listed(request)})


@staff_page(Role.MANAGER)
def new(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        return _continue_editing(request, None)
    if "copy" in request.GET:
        return _start_editing(request, _current(request, request.GET["copy"]).text, None)
    if "preset" in request.GET:
        if request.GET["preset"] not in preset_names():
            raise Http404
        return _start_editing(request, preset_text(request.GET["preset"]), None)
    profiles = {name: load_profile(preset_text(name)) for name in preset_names()}
    presets = [
        (name, profile, describe_scores(profile))
        for name, profile in profiles.items()
        if request.house.features.stakes or not (profile.tokens or any(map(pays_for_results, profile.rates)))
    ]
    return render(request, "office/rules/new.html", {"presets": presets, "listed": _listed(request)})


@staff_page(Role.MANAGER)
def edit(request: StaffRequest, rule_set_id: UUID) -> HttpResponse:
    current = _current(request, rule_set_id)
    versions = current.rule_set.versions
    if request.method == "POST":
        return _continue_editing(request, find(versions.all(), request.POST.get("based_on", "")))
    if "hands" in request.GET and (profile := profile_of(current.id)).hands is None:
        return _start_editing(request, profile_text(with_hands(profile)), current, section="hands")
    earlier = find(versions.all(), request.GET["from"]) if "from" in request.GET else current
    return _start_editing(request, earlier.text, current)


@staff_page(Role.MANAGER)
def import_file(request: StaffRequest, rule_set_id: UUID | None = None) -> HttpResponse:
    current = _current(request, rule_set_id) if rule_set_id else None
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if text := form.profile_text():
        return _start_editing(request, text, current)
    return render(
        request, "office/rules/import.html", {"form": form, "profile": current and profile_of(current.id)}
    )


def _start_editing(
    request: StaffRequest, text: str, based_on: RuleVersion | None, section: str = ""
) -> HttpResponse:
    """Open the editor on `text`, under rate ids that the house's other profiles do not use."""
    own = based_on.id if based_on else None
    taken = [id for id, rate in house_rates(request.house).items() if rate.version_id != own]
    editor = Editor(
        request, with_free_rate_ids(text, taken), based_on, {"section": section} if section else {}
    )
    # The browser keeps a draft per person and starting point. Uploads share a URL, so use the text's hash.
    start = sha256(text.encode()).hexdigest() if request.method == "POST" else request.get_full_path()
    editor.extra = {"draft_key": f"{request.staff.id}:{based_on and based_on.rule_set_id}:{start}"}
    return editor.page()


def _continue_editing(request: StaffRequest, based_on: RuleVersion | None) -> HttpResponse:
    try:
        editor = Editor(request, request.POST.get("base", "").replace("\r\n", "\n"), based_on, request.POST)
    except ProfileError as error:
        raise BadRequest from error
    return editor.respond()


@staff_page(Role.MANAGER)
def history(request: StaffRequest, rule_set_id: UUID) -> HttpResponse:
    current = _current(request, rule_set_id)
    versions = list(current.rule_set.versions.select_related("author").defer("text").order_by("-number"))
    page = Paginator(list(pairwise([*versions, None])), VERSIONS_ON_A_PAGE).get_page(request.GET.get("page"))
    entries = [
        (version, describe_changes(profile_of(earlier.id), profile_of(version.id)) if earlier else None)
        for version, earlier in page
        if version
    ]
    context = {"current": current, "profile": profile_of(current.id), "entries": entries, "page": page}
    return render(request, "office/rules/history.html", context)


@staff_page(Role.MANAGER)
def export(request: StaffRequest, version_id: UUID) -> HttpResponse:
    version = find(RuleVersion.objects.filter(house=request.house), version_id)
    name = "".join(letter if letter.isalnum() else "-" for letter in profile_of(version.id).name).strip("-")
    disposition = content_disposition_header(True, f"{name or 'rules'}-v{version.number}.toml")
    return HttpResponse(
        version.text,
        content_type="application/toml; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


@staff_page(Role.MANAGER)
def retire(request: StaffRequest, rule_set_id: UUID) -> HttpResponse:
    name = local_name(profile_of(_current(request, rule_set_id).id))
    return form_dialog(
        ButtonForm(request, retire_rule_set, rule_set_id=rule_set_id),
        lambda _answer: done(request, _("“%(name)s” is retired.") % {"name": name}),
        title=_("Retire “%(name)s”") % {"name": name},
        intro=_("Its rates can no longer be played. Past games and its history stay, and it can be copied."),
        submit=_("Retire these rules"),
        is_dangerous=True,
    )
