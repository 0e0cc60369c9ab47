from django.urls import include, path

urlpatterns = [
    path("", include("parlor.office.administration.urls")),
    path("rules/", include("parlor.office.rules.urls")),
    path("settings/imports/", include("parlor.office.imports.urls")),
]
