from django.urls import path

from parlor.access import public
from parlor.setup import views

urlpatterns = [path("<str:secret>/", public(views.setup), name="setup")]
