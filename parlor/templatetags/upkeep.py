"""What the dashboard needs in order to warn of an old backup or faulty books."""

from typing import Any, cast

from django import template

from parlor.access import StaffRequest
from parlor.office.backups.operator import is_operator
from parlor.office.backups.standing import is_old, standing_of, standing_of_copy
from tables.jobs.models import Job

register = template.Library()


@register.simple_tag(takes_context=True)
def upkeep_warnings(context: template.RequestContext) -> dict[str, Any]:
    request = cast(StaffRequest, context.request)
    backup, check = standing_of(Job.Kind.BACKUP), standing_of(Job.Kind.VERIFY, request.house)
    warnings = {
        "backup_is_old": is_old(backup, request.house),
        "backup_failed": bool(backup.error),
        "copy_failed": bool(standing_of_copy().error),
        "check_failed": bool(check.error),
        "fault_count": check.fault_count,
    }
    return {**warnings, "can_mend": is_operator(request)} if any(warnings.values()) else {}
