from django.urls import path

from parlor.kiosk import desk

urlpatterns = [
    path("desk/members/<uuid:member_id>/", desk.access, name="access"),
    path("desk/members/<uuid:member_id>/pin-code/", desk.pin_code, name="pin-code"),
    path("desk/members/<uuid:member_id>/unlock/", desk.unlock, name="unlock"),
    path("desk/members/<uuid:member_id>/card/", desk.card, name="card"),
    path("desk/members/<uuid:member_id>/card/new/", desk.new_card, name="new-card"),
    path("desk/members/<uuid:member_id>/card/cancel/", desk.cancel_card, name="cancel-card"),
    path("desk/visits/<uuid:visit_id>/slip/", desk.slip, name="slip"),
    path("desk/calls/<uuid:call_id>/answer/", desk.answer, name="answer-call"),
]
