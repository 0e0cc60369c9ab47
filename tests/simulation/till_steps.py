"""Discounts, part payments, refunds of a sum, and a checkout by another method."""

from tables.models import Item
from tables.sales import discounts, paying, refunds, selling, settings, unpaid
from tables.sales.discounts import Reduction
from tables.sales.paying import Payment
from tables.visits.departure import check_out
from tests.simulation.fees_ahead import still_ahead
from tests.simulation.steps import person, step


@step(0.3)
def change_the_tills_limits(run):
    run.ask(settings.set_till_settings, discount_limit=run.pick([0, 1000]))


@step(2)
def split_a_discounted_bill(run):
    """Half price, so that each yen paid or refunded moves two of gross sales."""
    item = run.pick(run.menu)
    due = run.menu[item] * 2
    tab = run.ask(selling.sell, orders=[selling.Order(item, 4)])["id"]
    if run.chance(0.5):
        run.ask(unpaid.assign_item, item_id=Item.objects.get(tab=tab).id, person=1)
        run.ask(unpaid.assign_item, item_id=Item.objects.get(tab=tab, person=0).id, person=1)
        run.ask(discounts.discount_tab, tab_id=tab, discount=Reduction(amount=1, reason="端数"))
        run.ask(discounts.remove_discounts, tab_id=tab)
        run.ask(paying.pay_tab, tab_id=tab, payments=[Payment()], person=1)
        run.expect({"cash": 2 * due, "goods": 2 * due})
        return
    assert (
        run.ask(discounts.discount_tab, tab_id=tab, discount=Reduction(percent=50, reason="常連"))["due"]
        == due
    )
    part = due // 3
    run.ask(paying.pay_tab, tab_id=tab, payments=[Payment(run.cashless)], amount=part, due=due)
    run.expect({run.cashless: part, "goods": 2 * part})
    run.ask(paying.pay_tab, tab_id=tab, payments=[Payment()], total=due - part)
    run.expect({"cash": due - part, "goods": 2 * (due - part)})
    run.ask(refunds.refund_sale, tab_id=tab, amount=50, reason="お詫び")
    run.expect({"cash": -50, "goods": -100})


@step(1)
def check_out_by_card(run):
    visit = run.visit(crew=None)
    owed = run.model.balances().get(person(visit), 0) + run.unpaid(visit) + still_ahead(run, visit)
    if owed > 0:
        answer = run.ask(check_out, visit_id=visit.id, tokens={}, payments=[Payment(run.cashless)])
        assert answer["paid"] == 0
        run.expect({run.cashless: owed, person(visit): -owed})


@step(1)
def pay_two_bills_at_once(run):
    item = run.pick(run.menu)
    price = run.menu[item]
    tabs = [paying.TabShare(run.ask(selling.sell, orders=[selling.Order(item)])["id"]) for _bill in range(2)]
    payments = [Payment(run.cashless, price + 1), Payment()]
    first, second = run.ask(paying.pay_bill, tabs=tabs, payments=payments)["entries"]
    run.expect({run.cashless: price, "goods": price}, entry_id=first)
    run.expect({run.cashless: 1, "cash": price - 1, "goods": price}, entry_id=second)
