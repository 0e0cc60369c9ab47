from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from parlor.access import StaffRequest, staff_page


def board_page(request: StaffRequest, context: dict[str, Any]) -> HttpResponse:
    return render(request, "base.html", context)


@staff_page()
def board(request: StaffRequest) -> HttpResponse:
    return board_page(request, {})
