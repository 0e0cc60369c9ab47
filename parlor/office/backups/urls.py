from django.urls import path

from parlor.office.backups import views

urlpatterns = [
    path("", views.backups, name="backups"),
    path("now/", views.back_up_now, name="back-up-now"),
    path("verify/", views.verify_now, name="verify-now"),
    path("folder/", views.choose_folder, name="backup-folder"),
    path("mail/", views.report_mail, name="report-mail"),
]
