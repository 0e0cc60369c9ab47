from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class EntryKind(models.TextChoices):
    """Stored in the books and covered by their hash: add values, never rename one."""

    FLOAT = "float", _("Opening float")
    OPENING = "opening", pgettext_lazy("entry", "Opening balances")
    TOKEN_RECEIPT = "token_receipt", _("Token stock received")
    TOKEN_DAMAGE = "token_damage", _("Damaged tokens discarded")
    TOKEN_WRITE_OFF = "token_write_off", _("Unreturned tokens written off")
    TOKEN_RECOVERY = "token_recovery", _("Written-off tokens turned up")
    STOCK_TAKE = "stock_take", _("Stock-take")
    CHECK_IN = "check_in", pgettext_lazy("entry", "Check-in")
    TOP_UP = "top_up", pgettext_lazy("entry", "Top-up")
    SELL_BACK = "sell_back", pgettext_lazy("entry", "Sell-back")
    EXCHANGE = "exchange", pgettext_lazy("entry", "Exchange")
    RATE_CHANGE = "rate_change", pgettext_lazy("entry", "Change of rates")
    LOAN = "loan", pgettext_lazy("entry", "Loan")
    PERK = "perk", pgettext_lazy("entry", "Coupon or pass")
    ADMISSION = "admission", pgettext_lazy("entry", "Admitted on a plan")
    LAPSE = "lapse", _("Unused tickets expired")
    CHECKOUT = "checkout", pgettext_lazy("entry", "Checkout")
    CLOCK_IN = "clock_in", pgettext_lazy("entry", "Clock-in")
    CREW_DRAW = "crew_draw", pgettext_lazy("entry", "Crew draw")
    CREW_RETURN = "crew_return", pgettext_lazy("entry", "Crew return")
    CLOCK_OUT = "clock_out", pgettext_lazy("entry", "Clock-out")
    WAGE_ADVANCE = "wage_advance", pgettext_lazy("entry", "Advance to staff")
    ACCOUNT_PAYMENT = "account_payment", _("Payment on account")
    WRITE_OFF = "write_off", _("Debt written off")
    MERGE = "merge", _("Members merged")
    FEES_AHEAD = "fees_ahead", _("Game fees paid in advance")
    GIFT = "gift", _("Yakuman gift")
    RESULT = "result", _("Game result")
    ABANDON = "abandon", _("Game abandoned")
    CORRECTION = "correction", _("Result corrected")
    VOID = "void", _("Result voided")
    ADVANCE = "advance", _("Guests' debt taken over by the house")
    SALE = "sale", pgettext_lazy("entry", "Sale")
    REFUND = "refund", pgettext_lazy("entry", "Refund")
    RECEIPT = "receipt", pgettext_lazy("entry", "Receipt issued")
    RECEIPTS_SKIPPED = "receipts_skipped", _("Receipt numbers skipped")
    RECEIPT_RESEALED = "receipt_resealed", _("Name erased from a receipt")
    PAID_IN = "paid_in", _("Paid in")
    PAID_OUT = "paid_out", _("Paid out")
    DROP = "drop", _("Drop to the safe")
    FETCH = "fetch", _("Change from the safe")
    COUNT = "count", pgettext_lazy("entry", "Count")
    VARIANCE = "variance", _("Over or short")
    CLOSE = "close", pgettext_lazy("entry", "Close")
    APPROVAL = "approval", _("Difference approved")
    DATE_CORRECTION = "date_correction", _("Business date corrected")
    REVERSAL = "reversal", _("Reversal")


ARRIVALS = (EntryKind.CHECK_IN, EntryKind.CLOCK_IN)
DEPARTURES = (EntryKind.CHECKOUT, EntryKind.CLOCK_OUT)


class CashFlow(models.TextChoices):
    """Why cash entered or left the drawer: the tag on its legs, and a row of the daily report."""

    FLOAT = "float", _("Opening float")
    DEPOSITS = "deposits", _("Deposits and top-ups")
    FEES = "fees", _("Fees in cash, less change")
    PASSES = "passes", _("Time passes")
    SALES = "sales", _("Bills paid, less refunds")
    GIFTS = "gifts", _("Yakuman gifts")
    PAYOUTS = "payouts", _("Checkouts and sell-backs")
    CREDIT = "credit", _("Loans and repayments")
    CREW = "crew", _("Crew draws and returns")
    PAID_IN = "paid_in", _("Paid in")
    PAID_OUT = "paid_out", _("Paid out")
    SAFE = "safe", _("To and from the safe")


class Discount(models.TextChoices):
    FEE_CLASS = "class", _("Fee class")
    FIRST_GAME = "first_game", _("First game free")
    MANY_GAMES = "many_games", _("Free after many games")
    PASS = "pass", _("Time pass")
    COUPON = "coupon", _("Coupon")
    TILL = "till", _("Discount at the till")


# The rate of every game in an event. No house offers it, and anyone may play it.
EVENT_RATE = "event-game"


BILL_KINDS = (EntryKind.SALE, EntryKind.REFUND)
