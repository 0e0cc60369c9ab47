from django.urls import include, path
from django.views.generic import RedirectView

from parlor.access import public
from parlor.health import healthz

urlpatterns = [
    path("", public(RedirectView.as_view(pattern_name="desk:board")), name="home"),
    path("healthz", public(healthz), name="healthz"),
    path("", include("parlor.accounts.urls")),
    path("setup/", include("parlor.setup.urls")),
    path("desk/", include(("parlor.desk.urls", "desk"))),
    path("desk/", include(("parlor.scoresheet.urls", "scoresheet"))),
    path("desk/", include(("parlor.rentals.urls", "rentals"))),
    path("desk/", include(("parlor.sales.urls", "sales"))),
    path("kiosk/", include(("parlor.kiosk.urls", "kiosk"))),
    path("office/", include(("parlor.office.urls", "office"))),
    path("api/v1/", include("parlor.api.urls")),
]

handler400 = "parlor.errors.bad_request"
handler403 = "parlor.errors.forbidden"
handler404 = "parlor.errors.not_found"
handler500 = "parlor.errors.server_error"
