from django.urls import path

from parlor.setup import views

urlpatterns = [path("<str:secret>/", views.setup, name="setup")]
