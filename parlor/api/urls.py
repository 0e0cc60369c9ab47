from django.urls import include, path

from parlor.api.schema import DocsView, SchemaView
from parlor.web.middleware import allow_inline_assets

in_a_house = [
    path("", include("parlor.api.resources.house")),
    path("", include("parlor.api.resources.features")),
    path("", include("parlor.api.resources.days")),
    path("", include("parlor.api.resources.drawer")),
    path("", include("parlor.api.resources.members")),
    path("", include("parlor.api.resources.visits")),
    path("", include("parlor.api.resources.crew")),
    path("", include("parlor.api.resources.time_sheets")),
    path("", include("parlor.api.resources.wages")),
    path("", include("parlor.api.resources.rota")),
    path("", include("parlor.api.resources.games")),
    path("", include("parlor.api.resources.results")),
    path("", include("parlor.api.resources.table_debts")),
    path("", include("parlor.api.resources.floor")),
    path("", include("parlor.api.resources.changes")),
    path("", include("parlor.api.resources.seating")),
    path("", include("parlor.api.resources.room")),
    path("", include("parlor.api.resources.prices")),
    path("", include("parlor.api.resources.plans")),
    path("", include("parlor.api.resources.journal")),
    path("", include("parlor.api.resources.stock")),
    path("", include("parlor.api.resources.reports")),
    path("", include("parlor.api.resources.month_end")),
    path("", include("parlor.api.resources.kiosks")),
    path("", include("parlor.api.resources.rankings")),
    path("", include("parlor.api.resources.tariffs")),
    path("", include("parlor.api.resources.rentals")),
    path("", include("parlor.api.resources.bookings")),
    path("", include("parlor.api.resources.booking_requests")),
    path("", include("parlor.api.resources.queue")),
    path("", include("parlor.api.resources.sessions")),
    path("", include("parlor.api.resources.leagues")),
    path("", include("parlor.api.resources.events")),
    path("", include("parlor.api.resources.entrants")),
    path("", include("parlor.api.resources.menu")),
    path("", include("parlor.api.resources.goods")),
    path("", include("parlor.api.resources.sales")),
    path("", include("parlor.api.resources.receipts")),
    path("", include("parlor.api.resources.score_sheets")),
    path("", include("parlor.api.resources.hands")),
]

urlpatterns = [
    path("schema/", SchemaView.as_view(), name="api-schema"),
    path("docs/", allow_inline_assets(DocsView.as_view()), name="api-docs"),
    path("houses/", include("parlor.api.resources.houses")),
    path("houses/<uuid:house>/", include(in_a_house)),
]
