from django.urls import path

from parlor.printing import views

urlpatterns = [
    path("sheet/<uuid:rule_set_id>/", views.rules, name="print-rules"),
    path("prices/", views.prices, name="print-prices"),
    path("payouts/<slug:rate_id>/", views.payouts, name="print-payouts"),
]
