import hashlib

from django.db import migrations, models


def digest_cards(apps, schema_editor):
    members = apps.get_model("tables", "Member").objects.using(schema_editor.connection.alias)
    for id, code in list(members.exclude(card_digest="").values_list("id", "card_digest")):
        members.filter(pk=id).update(card_digest=hashlib.sha256(code.encode()).hexdigest())


def mark_kiosk_actors(apps, schema_editor):
    alias = schema_editor.connection.alias
    actors = apps.get_model("tables", "Kiosk").objects.using(alias).values("actor_id")
    staff = apps.get_model("tables", "Staff").objects.using(alias)
    staff.filter(pk__in=actors).update(is_kiosk=True, is_active=False)


class Migration(migrations.Migration):
    dependencies = [("tables", "0011_tab_at_checkout")]

    operations = [
        migrations.RemoveConstraint("member", "one_member_to_a_card"),
        migrations.RenameField("member", "card_code", "card_digest"),
        migrations.AlterField("member", "card_digest", models.CharField(blank=True, max_length=64)),
        migrations.AddConstraint(
            "member",
            models.UniqueConstraint(
                fields=("house", "card_digest"),
                condition=~models.Q(card_digest=""),
                name="one_member_to_a_card",
            ),
        ),
        migrations.AddField("staff", "is_kiosk", models.BooleanField(default=False)),
        migrations.AddConstraint(
            "staff",
            models.CheckConstraint(
                condition=models.Q(is_kiosk=False) | models.Q(is_active=False), name="kiosk_is_never_active"
            ),
        ),
        migrations.RunPython(digest_cards),
        migrations.RunPython(mark_kiosk_actors),
    ]
