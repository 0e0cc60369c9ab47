from django.urls import path

from parlor.office.menu import views

urlpatterns = [
    path("prices/menu/", views.menu_page, name="menu"),
    path("prices/menu/new/", views.item, name="add-menu-item"),
    path("prices/menu/<uuid:item_id>/", views.item, name="menu-item"),
    path("prices/menu/<uuid:item_id>/retire/", views.retire_item, name="retire-menu-item"),
    path("prices/menu/methods/new/", views.method, name="add-cashless-method"),
    path("prices/menu/methods/<uuid:method_id>/", views.method, name="cashless-method"),
    path("prices/menu/methods/<uuid:method_id>/retire/", views.retire_method, name="retire-cashless-method"),
    path("settings/receipts/", views.receipts_page, name="receipt-settings"),
    path("settings/receipts/tax/", views.change_rates, name="tax-rates"),
    path("settings/receipts/tax/<uuid:rates_id>/withdraw/", views.withdraw_rates, name="withdraw-tax-rates"),
]
