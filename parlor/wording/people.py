"""People's names, as screens show them."""

from collections import Counter

from django.utils.timezone import localtime

from tables.models import Visit


def short_names(visits: list[Visit]) -> dict[object, str]:
    """Names by visit id, with namesakes told apart."""
    marks = namesake_marks(visits)
    return {
        visit.id: f"{visit.name} {marks[visit.id]}" if visit.id in marks else visit.name for visit in visits
    }


def namesake_marks(visits: list[Visit]) -> dict[object, str]:
    """For each visit whose name is shared: the member's number or, for crew, when they clocked in."""
    people = {(visit.name, visit.member_id or visit.crew_id) for visit in visits}
    shared = Counter(name for name, _person in people)
    return {
        visit.id: f"#{visit.member.number}" if visit.member else f"{localtime(visit.arrived_at):%H:%M}〜"
        for visit in visits
        if shared[visit.name] > 1
    }
