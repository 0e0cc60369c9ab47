"""The daily report by e-mail."""

from typing import Any

from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from tables.days.report import report_of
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
    return {"sent": message.send()}
