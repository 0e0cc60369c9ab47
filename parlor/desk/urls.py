from django.urls import path

from parlor.desk import board

urlpatterns = [path("", board.board, name="board")]
