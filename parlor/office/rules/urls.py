from django.urls import include, path

from parlor.office.rules import views

urlpatterns = [
    path("", views.rule_sets, name="rules"),
    path("new/", views.new, name="rules-new"),
    path("import/", views.import_file, name="rules-import"),
    path("<uuid:rule_set_id>/", views.edit, name="rules-edit"),
    path("<uuid:rule_set_id>/import/", views.import_file, name="rules-import"),
    path("<uuid:rule_set_id>/history/", views.history, name="rules-history"),
    path("<uuid:rule_set_id>/retire/", views.retire, name="rules-retire"),
    path("versions/<uuid:version_id>/", views.export, name="rules-export"),
    path("print/", include("parlor.printing.urls")),
]
