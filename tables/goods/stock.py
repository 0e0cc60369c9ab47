"""The stock of goods on the menu. It is a count of things, and puts no money in the books."""

from collections import Counter
from collections.abc import Iterator, Mapping
from uuid import UUID

from django.db.models import F, Max, QuerySet, Sum
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import Conflict
from tables.core.records import Id, find, one_or_none
from tables.models import GoodsMovement, GoodsStock, House, Item, MenuItem, Role, Tab
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved

MOST_IN_STOCK = 100_000


class Stocked(Saved):
    on_hand: int


def stocks_of(house: House) -> QuerySet[GoodsStock]:
    """The stocks that the house keeps, in the menu's order."""
    kept = GoodsStock.objects.filter(house=house, is_kept=True, menu_item__is_retired=False)
    return kept.select_related("menu_item").order_by("menu_item__position")


def low_stocks(house: House) -> list[GoodsStock]:
    """What is at or below its warning level, in one query."""
    return list(stocks_of(house).filter(on_hand__lte=F("low_at")))


def take_from_stock(counts: Mapping[Item, int]) -> None:
    """Call when lines join a bill, or their refund is reversed. A sale is never refused for want of stock."""
    by_menu_item: Counter[UUID] = Counter()
    for item, count in counts.items():
        if item.menu_item_id:
            by_menu_item[item.menu_item_id] += count
    for menu_item_id, count in by_menu_item.items():
        GoodsStock.objects.filter(menu_item=menu_item_id).update(on_hand=F("on_hand") - count)


def return_to_stock(counts: Mapping[Item, int]) -> None:
    """Call when lines or their bill are cancelled, or when items are refunded."""
    take_from_stock({item: -count for item, count in counts.items()})


@use_case(
    "keep_goods_stock",
    pgettext_lazy("audit", "Changed how an item's stock is kept"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def keep_goods_stock(write: Write, *, item_id: Id, low_at: int = 0, counted: int | None = None) -> Stocked:
    """Start keeping an item's stock, or change its warning level. `counted` also records a count."""
    item = _on_menu(write, item_id)
    stock = one_or_none(GoodsStock.objects.filter(menu_item=item)) or GoodsStock(
        house=write.house, menu_item=item, is_kept=False, sold_before=_sold(item)
    )
    if counted is None and not stock.is_kept:
        counted = 0
    before = stock.low_at if stock.is_kept else None
    stock.low_at = limits.checked_number(low_at, "low_at", least=0, most=MOST_IN_STOCK)
    stock.is_kept = True
    stock.save()
    if counted is not None:
        count_goods(write, item_id=item.id, counted=counted)
        stock.refresh_from_db()
    write.details = {**write.details, "low_at": [before, stock.low_at]}
    return {"id": str(item.id), "on_hand": stock.on_hand}


@use_case(
    "stop_goods_stock",
    pgettext_lazy("audit", "Stopped keeping an item's stock"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def stop_goods_stock(write: Write, *, item_id: Id) -> Stocked:
    stock = _kept(write, item_id)
    stock.is_kept = False
    stock.save(update_fields=["is_kept"])
    write.details = {"name": stock.menu_item.name}
    return {"id": str(stock.menu_item_id), "on_hand": stock.on_hand}


@use_case("receive_goods", pgettext_lazy("audit", "Received goods"))
def receive_goods(write: Write, *, item_id: Id, quantity: int) -> Stocked:
    quantity = limits.checked_number(quantity, "quantity", most=MOST_IN_STOCK)
    stock = _kept(write, item_id)
    if stock.on_hand + quantity > MOST_IN_STOCK:
        message = _("A stock holds at most %(most)s.") % {"most": f"{MOST_IN_STOCK:,}"}
        raise Conflict("too_large", message, "quantity")
    return _record(write, stock, GoodsMovement.Kind.RECEIVED, quantity)


@use_case(
    "discard_goods", pgettext_lazy("audit", "Discarded goods"), topic=Topic.CORRECTIONS, role=Role.MANAGER
)
def discard_goods(write: Write, *, item_id: Id, quantity: int) -> Stocked:
    """Take out what was spoilt, broken or used by the house."""
    quantity = limits.checked_number(quantity, "quantity", most=MOST_IN_STOCK)
    stock = _kept(write, item_id)
    if quantity > stock.on_hand:
        message = _("The stock is only %(count)s. If that is wrong, count it.") % {"count": stock.on_hand}
        raise Conflict("not_in_stock", message, "quantity")
    return _record(write, stock, GoodsMovement.Kind.DISCARDED, -quantity)


@use_case("count_goods", pgettext_lazy("audit", "Counted goods"), topic=Topic.CORRECTIONS, role=Role.MANAGER)
def count_goods(write: Write, *, item_id: Id, counted: int) -> Stocked:
    counted = limits.checked_number(counted, "counted", least=0, most=MOST_IN_STOCK)
    stock = _kept(write, item_id)
    return _record(write, stock, GoodsMovement.Kind.COUNTED, counted - stock.on_hand)


def movements_of(house: House) -> QuerySet[GoodsMovement]:
    """Newest first."""
    movements = GoodsMovement.objects.filter(house=house).select_related("stock__menu_item", "by")
    return movements.order_by("-at", "-number", "id")


def stock_faults(house: House) -> Iterator[str]:
    stocks = GoodsStock.objects.filter(house=house).select_related("menu_item")
    for stock in stocks.annotate(moved=Sum("movements__change", default=0)):
        if stock.on_hand != stock.moved - (_sold(stock.menu_item) - stock.sold_before):
            message = _("The stock of %(name)s does not match its deliveries, counts and sales.")
            yield message % {"name": stock.menu_item.name}


def _on_menu(write: Write, item_id: Id) -> MenuItem:
    return find(MenuItem.objects.filter(house=write.house, is_retired=False), item_id)


def _kept(write: Write, item_id: Id) -> GoodsStock:
    item = _on_menu(write, item_id)
    if stock := one_or_none(stocks_of(write.house).filter(menu_item=item)):
        return stock
    raise Conflict("stock_not_kept", _("The stock of %(name)s is not being kept.") % {"name": item.name})


def _record(write: Write, stock: GoodsStock, kind: GoodsMovement.Kind, change: int) -> Stocked:
    stock.on_hand += change
    stock.save(update_fields=["on_hand"])
    stock.movements.create(
        house=write.house,
        number=stock.movements.aggregate(last=Max("number", default=0))["last"] + 1,
        kind=kind,
        change=change,
        on_hand=stock.on_hand,
        at=write.now,
        by=write.staff,
    )
    write.details = {"on_hand": [stock.on_hand - change, stock.on_hand]}
    return {"id": str(stock.menu_item_id), "on_hand": stock.on_hand}


def _sold(item: MenuItem) -> int:
    """How many have ever left on a bill, paid or not, and have not come back."""
    lines = Item.objects.filter(menu_item=item, cancelled_at=None).exclude(tab__state=Tab.State.CANCELLED)
    return int(lines.aggregate(sum=Sum(F("quantity") - F("refunded"), default=0))["sum"])
