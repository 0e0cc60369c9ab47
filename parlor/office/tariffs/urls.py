from django.urls import path

from parlor.office.tariffs import views

urlpatterns = [
    path("", views.tariffs, name="tariffs"),
    path("new/", views.edit, name="add-tariff"),
    path("<uuid:tariff_id>/", views.edit, name="edit-tariff"),
    path("<uuid:tariff_id>/retire/", views.retire, name="retire-tariff"),
]
