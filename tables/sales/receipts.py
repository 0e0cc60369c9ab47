"""Issuing, printing and sealing receipts and refund slips."""

import datetime
import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from rules.receipts import tax_lines
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.kinds import EntryKind
from tables.core.records import Id, find
from tables.floor.visits import visits_of
from tables.models import House, Member, Receipt, Role, Tab, Visit
from tables.models.sales import ItemKind
from tables.sales.issuer import receipt_settings
from tables.sales.menu import method_names
from tables.sales.receipt_contents import Contents, ReceiptPayment, contents_of
from tables.sales.receipt_drafts import BillReceipts, Draft, is_superseded, visit_draft
from tables.sales.receipt_numbers import last_receipt_number
from tables.sales.refund_dates import refund_dates
from tables.sales.tabs import tabs_of
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

__all__ = ["contents_of", "erase_addressee", "is_superseded", "issue_receipt", "relabel_receipt"]


def receipts_of(house: House) -> QuerySet[Receipt]:
    return Receipt.objects.filter(house=house).select_related("entry").order_by("number")


def refunded_on(receipt: Receipt) -> list[datetime.date]:
    """A refund slip's dates. Version 0.1.0 did not store them, so for its slips they come from the books."""
    contents, subject = contents_of(receipt), receipt.tab or receipt.visit
    if contents.total >= 0 or contents.refunded_on or subject is None:
        return contents.refunded_on
    return refund_dates(subject, before=receipt.entry)


def digest_of(contents: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()


def draft_for(subject: Tab | Visit, share: int | None = None, sale_id: Id | None = None) -> Draft:
    if share is None and sale_id is None:
        return BillReceipts(subject).draft() if isinstance(subject, Tab) else visit_draft(subject)
    if isinstance(subject, Tab):
        bill = BillReceipts(subject)
        keys = [
            key
            for number, (key, coverage) in enumerate(bill.now.items(), 1)
            if coverage.paid.amount and share in (None, number) and str(sale_id or key[0]) == str(key[0])
        ]
        if keys:
            return bill.draft(keys)
    raise BadInput("unknown_share", _("This bill has no such payment."), "share")


class IssuedReceipt(Saved):
    number: int
    total: int


class PrintedReceipt(Saved):
    is_reprint: bool


@use_case("issue_receipt", pgettext_lazy("audit", "Issued a receipt"))
def issue_receipt(
    write: Write,
    *,
    tab_id: Id | None = None,
    visit_id: Id | None = None,
    share: int | None = None,
    sale_id: Id | None = None,
    addressee: str = "",
) -> IssuedReceipt:
    """Issue a receipt for a visit's fees and goods, or for a bill.

    A bill's may cover only one payment (`share`, from 1), or those that were made together (`sale_id`).
    """
    subject = _subject(write.house, tab_id, visit_id)
    addressee = limits.checked_name(addressee, "addressee", required=False).removesuffix("様").strip()
    tab = subject if isinstance(subject, Tab) else None
    draft = draft_for(subject, share, sale_id)
    if not draft.total:
        raise _nothing_left(subject)
    contents = _contents(write, draft).model_dump(mode="json")

    number = last_receipt_number(write.house.id) + 1
    receipt = Receipt(house=write.house, number=number, contents=contents, addressee=addressee, tab=tab)
    receipt.visit = subject if isinstance(subject, Visit) else None
    receipt.entry = write.post(EntryKind.RECEIPT, [], subject=receipt.id, facts=seal_of(receipt))
    receipt.save(force_insert=True)
    return {"id": str(receipt.id), "number": number, "total": contents["total"]}


@use_case("print_receipt", pgettext_lazy("audit", "Printed a receipt"))
def print_receipt(write: Write, *, receipt_id: Id) -> PrintedReceipt:
    """Count a print. Every one after the first is marked as a reprint."""
    receipt = find(receipts_of(write.house), receipt_id)
    receipt.prints += 1
    receipt.save(update_fields=["prints"])
    write.details = {"number": receipt.number, "prints": receipt.prints}
    return {"id": str(receipt.id), "is_reprint": receipt.prints > 1}


@use_case(
    "erase_addressee",
    pgettext_lazy("audit", "Erased a receipt's addressee"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def erase_addressee(write: Write, *, receipt_id: Id) -> Saved:
    receipt = find(receipts_of(write.house), receipt_id)
    receipt.addressee = ""
    receipt.save(update_fields=["addressee"])
    write.details = {"number": receipt.number}
    return saved(receipt)


def erase_addressees_of(members: Sequence[Member]) -> None:
    theirs = Q(visit__member__in=members) | Q(tab__visit__member__in=members) | Q(tab__member__in=members)
    Receipt.objects.filter(theirs).update(addressee="")


def relabel_receipt(write: Write, receipt: Receipt, labels: Mapping[str, str]) -> None:
    """Reword a rental's lines, from each key of `labels` to its value, and seal the receipt again."""
    contents = contents_of(receipt)
    lines = [
        line for line in contents.lines if line.sold.tag == ItemKind.RENTAL and line.sold.label in labels
    ]
    if not lines:
        return
    seals = Entry.objects.filter(subject=receipt.id, kind__in=[EntryKind.RECEIPT, EntryKind.RECEIPT_RESEALED])
    if seals.latest("number").facts != seal_of(receipt):
        # A new seal would hide the damage from `verify`.
        message = _("Receipt No. %(number)s is missing, or not as it was issued.")
        raise Conflict("receipt_altered", message % {"number": receipt.number})
    for line in lines:
        line.sold = line.sold._replace(label=labels[line.sold.label])
    contents.salt = secrets.token_hex(16)
    receipt.contents = contents.model_dump(mode="json")
    receipt.save(update_fields=["contents"])
    write.post(EntryKind.RECEIPT_RESEALED, [], subject=receipt.id, facts=seal_of(receipt))


def seal_of(receipt: Receipt) -> dict[str, Any]:
    return {"receipt": str(receipt.id), "number": receipt.number, "digest": digest_of(receipt.contents)}


def _subject(house: House, tab_id: Id | None, visit_id: Id | None) -> Tab | Visit:
    if visit_id and not tab_id:
        return find(visits_of(house), visit_id)
    if visit_id or not tab_id:
        raise BadInput("tab_or_visit", _("A receipt is for either a bill or a visit."), "tab")
    tab = find(tabs_of(house), tab_id)
    return tab.visit if tab.visit and tab.at_checkout else tab


def _nothing_left(subject: Tab | Visit) -> Conflict:
    if last := subject.receipts.order_by("number").last():
        message = _("Receipt No. %(number)s already covers this. Reprint that one.") % {"number": last.number}
        return Conflict("already_receipted", message)
    return Conflict("nothing_paid", _("Nothing has been paid that a receipt could show."))


def _contents(write: Write, draft: Draft) -> Contents:
    settings, names = receipt_settings(write.house), method_names(write.house)
    today = write.business_date
    taxed = [line for line in draft.lines if line.sold.tag != ItemKind.TICKETS]
    return Contents(
        issuer=settings.issuer or write.house.name,
        registration=settings.registration,
        contact=settings.contact,
        footer=settings.footer,
        date=draft.date or today,
        lines=draft.lines,
        taxes=tax_lines((line.sold.tax_rate, line.amount) for line in taxed),
        total=draft.total,
        payments=[
            ReceiptPayment(
                method=one.method, name=names.get(one.method, ""), amount=one.amount, change=one.change
            )
            for one in draft.payments
        ],
        sale=draft.sale,
        share=draft.share,
        covers=draft.covers,
        replaces=draft.replaces,
        refunded_on=(draft.refunded_on or [today]) if draft.total < 0 else [],
        salt=secrets.token_hex(16),
    )
