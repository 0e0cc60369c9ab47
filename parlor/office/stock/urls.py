from django.urls import path

from parlor.office.stock import views

urlpatterns = [
    path("", views.stock, name="stock"),
    *(
        path(f"{name.removeprefix('stock-')}/", views.action, {"name": name}, name=name)
        for name in views.ACTIONS
    ),
]
