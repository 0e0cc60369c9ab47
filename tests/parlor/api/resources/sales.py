"""The menu, bills, refunds and receipts."""

from tables.models import Item
from tests.support.api_client import Api

FOR_MANAGERS = (
    *("add_menu_item", "save_menu_item", "retire_menu_item"),
    *("add_cashless_method", "save_cashless_method", "retire_cashless_method"),
    *("set_tax_rates", "withdraw_tax_rates", "set_receipt_settings", "erase_addressee"),
    "set_till_settings",
)
NEW_RATES = {"starts_on": "2030-04-01", "standard": 12, "reduced": 8}


def prepare(at):
    do = at.api.do
    at.drink = do("menu/", {"name": "ラムネ", "price": 200})["id"]
    at.card = do("cashless-methods/", {"name": "カード"})["id"]
    at.tax_rates = do("tax-rates/", NEW_RATES)["id"]
    order = {"items": [{"item": at.drink, "quantity": 2}]}
    # The clerk sells them, and so may cancel or refund them without approval.
    do = Api(at.shop.clerk).do
    at.unpaid = do("sales/", order)["id"]
    at.paid, receipted = (do("sales/", {**order, "payments": [{"method": at.card}]})["id"] for _ in range(2))
    at.discounted = do("sales/", order)["id"]
    do(f"tabs/{at.discounted}/discounts/", {"amount": 50, "reason": "常連"})
    at.receipt = do("receipts/", {"tab": receipted, "addressee": "見本商事"})["id"]


def requests(at):
    unpaid, paid, receipt = f"tabs/{at.unpaid}/", f"tabs/{at.paid}/", f"receipts/{at.receipt}/"
    payments = [{"method": at.card, "amount": 100}, {"tendered": 1000}]
    sale = {"items": [{"item": at.drink}], "visit": at.waiting[2], "at_checkout": True}
    return {
        "list_menu": ("get", "menu/", None),
        "add_menu_item": ("post", "menu/", {"name": "お茶", "price": 150, "tax": "reduced"}),
        "save_menu_item": ("put", f"menu/{at.drink}/", {"name": "ラムネ", "price": 250}),
        "retire_menu_item": ("post", f"menu/{at.drink}/retire/", {}),
        "list_cashless_methods": ("get", "cashless-methods/", None),
        "add_cashless_method": ("post", "cashless-methods/", {"name": "QR"}),
        "save_cashless_method": ("put", f"cashless-methods/{at.card}/", {"name": "クレジット"}),
        "retire_cashless_method": ("post", f"cashless-methods/{at.card}/retire/", {}),
        "list_tax_rates": ("get", "tax-rates/", None),
        "set_tax_rates": ("post", "tax-rates/", {**NEW_RATES, "reduced": 5}),
        "withdraw_tax_rates": ("post", f"tax-rates/{at.tax_rates}/withdraw/", {}),
        "get_receipt_settings": ("get", "receipt-settings/", None),
        "set_receipt_settings": ("put", "receipt-settings/", {"registration": "T7123456789012"}),
        "sell": ("post", "sales/", sale),
        "list_tabs": ("get", "tabs/", None),
        "get_tab": ("get", paid, None),
        "pay_tab": ("post", unpaid + "payment/", {"payments": payments, "total": 400}),
        "pay_bill": ("post", "payments/", {"payments": payments, "tabs": [{"tab": at.unpaid, "due": 400}]}),
        "discount_tab": ("post", unpaid + "discounts/", {"percent": 10, "reason": "常連"}),
        "remove_discounts": ("post", f"tabs/{at.discounted}/remove-discounts/", {}),
        "assign_item": ("post", f"tab-items/{Item.objects.get(tab=at.unpaid).id}/person/", {"person": 1}),
        "get_till_settings": ("get", "till-settings/", None),
        "set_till_settings": ("put", "till-settings/", {"discount_limit": 500}),
        "discard_tab": ("post", unpaid + "cancel/", {"reason": "注文違い"}),
        "cancel_item": ("post", f"tab-items/{Item.objects.get(tab=at.unpaid).id}/cancel/", {}),
        "refund_sale": ("post", paid + "refunds/", {"reason": "品切れ"}),
        "list_receipts": ("get", "receipts/", None),
        "get_receipt": ("get", receipt, None),
        "issue_receipt": ("post", "receipts/", {"tab": at.paid}),
        "print_receipt": ("post", receipt + "prints/", {}),
        "erase_addressee": ("post", receipt + "erase-addressee/", {}),
    }
