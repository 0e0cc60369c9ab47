"""The daily report by e-mail."""

import smtplib
import ssl
from typing import Any

from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from tables.days.report import report_of
from tables.errors import Refusal
from tables.houses.profiles import token_names
from tables.jobs.mail import recipients_of
from tables.jobs.models import Job


def send_daily_report(job: Job) -> dict[str, Any]:
    house, day = job.house, job.day
    assert house
    assert day
    context = {"house": house, "day": day, "report": report_of(day), "token_names": token_names(house)}
    message = EmailMessage(
        subject=" ".join(f"{_('Daily report')} {day.date} {house.name}".split()),
        body=render_to_string("office/backups/daily_report.txt", context),
        to=recipients_of(house),
        # If the job dies between sending and being marked done, the second copy is the same message.
        headers={"Message-ID": f"<daily-report.{day.id}@parlor.invalid>"},
    )
    try:
        return {"sent": message.send()}
    except OSError as error:
        raise Refusal("mail_failed", f"{_advice_on(error)} ({error})") from error


def _advice_on(error: OSError) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return _("The mail server refused the user name or password in EMAIL_URL.")
        case smtplib.SMTPSenderRefused():
            return _("The mail server refused the sender in EMAIL_FROM.")
        case smtplib.SMTPRecipientsRefused():
            return _("The mail server refused the recipients. Check their addresses.")
        case smtplib.SMTPDataError():
            return _("The mail server refused the message.")
        case ssl.SSLError() | smtplib.SMTPNotSupportedError():
            return _("No secure connection to the mail server could be made. Check EMAIL_URL.")
    return _("The mail server cannot be reached. Check the internet connection and EMAIL_URL.")
