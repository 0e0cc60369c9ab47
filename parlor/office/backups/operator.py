"""Who looks after the installation. A backup holds every house, so owning one of several is not enough."""

from parlor.access import StaffRequest
from tables.models import House, Role, Staff


def is_operator(request: StaffRequest) -> bool:
    staff = request.staff
    # Someone who gave a PIN on a terminal that another person signed in has shown no password.
    if not (staff.holds(Role.OWNER) and staff.user and staff.user_id == request.user.pk):
        return False
    owned = Staff.objects.filter(user=staff.user, role=Role.OWNER, is_active=True).values("house")
    return staff.user.is_superuser or not House.objects.exclude(pk__in=owned).exists()
