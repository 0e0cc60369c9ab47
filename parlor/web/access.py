"""Who is using a page, and in which house."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from ledger.books import lock_book
from ledger.locking import write_transaction
from parlor.web.addresses import is_behind_proxy
from parlor.web.errors import record_gone
from parlor.web.outside_port import is_outside
from parlor.web.outside_sessions import session_works_here
from parlor.web.public_site import public_site
from tables.core.errors import NotFound, Overtaken
from tables.core.records import one_or_none
from tables.models import House, Role, Staff
from tables.outside.access import access_of

Arguments = ParamSpec("Arguments")
View = TypeVar("View", bound=Callable[..., HttpResponseBase])
ACTING = "acting_staff"
ACCOUNTANTS_HOME = "office:month-end"
_ACTIVE_STAFF = Staff.objects.filter(is_active=True).select_related("house")


class StaffRequest(HttpRequest):
    staff: Staff
    house: House
    htmx: HtmxDetails


def staff_page(
    role: Role = Role.STAFF, *, accountant: bool = False
) -> Callable[
    [Callable[Concatenate[StaffRequest, Arguments], HttpResponseBase]],
    Callable[Concatenate[HttpRequest, Arguments], HttpResponseBase],
]:
    """Decorator that requires this role or a higher one, and runs the view in the house's time zone.

    `accountant` admits accountants too. Such a page must show nothing of a member, and no typed note.
    """

    def wrap(
        view: Callable[Concatenate[StaffRequest, Arguments], HttpResponseBase],
    ) -> Callable[Concatenate[HttpRequest, Arguments], HttpResponseBase]:
        @wraps(view)
        def guarded(
            plain: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
        ) -> HttpResponseBase:
            request = cast(StaffRequest, plain)
            try:
                return serve(request, *args, **kwargs)
            except Overtaken:
                # Retry under the house's lock, so that nothing can change between reading and writing.
                with write_transaction():
                    lock_book(request.house.book_id)
                    return serve(request, *args, **kwargs)

        def serve(
            request: StaffRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
        ) -> HttpResponseBase:
            staff = acting_staff(request)
            if staff is None:
                return to_sign_in(request)
            request.staff, request.house = staff, staff.house
            if not staff.may_use(role, accountant=accountant):
                if staff.is_accountant and request.path == reverse("desk:board") and not request.htmx:
                    # Signing in, changing house and the logo all lead to the board.
                    return redirect(ACCOUNTANTS_HOME)
                raise PermissionDenied
            with timezone.override(staff.house.zone):
                try:
                    return view(request, *args, **kwargs)
                except (NotFound, Http404) as missing:
                    if request.method == "POST":
                        return record_gone(request)
                    raise Http404 from missing

        guarded.required_role = role  # type: ignore[attr-defined]
        guarded.admits_accountant = accountant  # type: ignore[attr-defined]
        return guarded

    return wrap


def public(view: View) -> View:
    """Declare that a view needs no role. A test fails on any route that declares nothing."""
    view.required_role = None  # type: ignore[attr-defined]
    return view


def acting_staff(request: HttpRequest) -> Staff | None:
    """The person at this terminal: whoever last gave their PIN, or else whoever signed in."""
    if not (request.user.is_authenticated and session_works_here(request)):
        return None
    active = _ACTIVE_STAFF
    if is_outside(request):
        # The second factor vouches for this user alone, not for a colleague whose PIN they know.
        active = active.filter(user_id=request.user.pk)
    if acting := request.session.get(ACTING):
        # Never fall back to the signed-in user, who may outrank someone who has just been removed.
        own_houses = active.filter(user_id=request.user.pk).exclude(role=Role.ACCOUNTANT).values("house")
        is_own = Q(house__in=own_houses) | Q(house__practice__house__in=own_houses)
        # An accountant's login is no terminal, so nobody else can act under it.
        return one_or_none(active.filter(is_own | Q(user_id=request.user.pk), pk=acting))
    own = active.filter(user_id=request.user.pk)
    return min(own, key=lambda staff: (staff.house.created_at, staff.house_id), default=None)


def desk_is_closed(request: HttpRequest, staff: Staff) -> bool:
    return staff.is_accountant or (is_outside(request) and not access_of(staff.house_id).opens_desk)


def page_context(request: HttpRequest) -> dict[str, Any]:
    if not (staff := getattr(request, "staff", None)):
        return {}
    return {
        "staff": staff,
        "house": staff.house,
        "features": staff.house.features,
        "is_outside": is_outside(request),
        # Functions, so that only the templates that ask pay for a query.
        "desk_is_closed": cache(lambda: desk_is_closed(request, staff)),
        "has_outside": lambda: not is_behind_proxy() and bool(public_site(request)),
    }


def to_sign_in(request: HttpRequest) -> HttpResponse:
    htmx = HtmxDetails(request)
    if htmx:
        return HttpResponseClientRedirect(redirect_to_login(htmx.current_url_abs_path or "/").url)
    return redirect_to_login(request.get_full_path())
