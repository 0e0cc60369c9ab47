from django.db import models

from tables.core.records import HouseRecord


class WriteKey(models.Model):
    """An idempotency key and the result first returned for it."""

    house = models.ForeignKey("tables.House", models.PROTECT, related_name="+", db_index=False)
    caller = models.UUIDField()
    key = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64)
    answer = models.JSONField()
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["house", "caller", "key"], name="one_answer_to_a_key")]


class AuditLine(HouseRecord):
    """Who did what, written for every use case by the write path."""

    number = models.BigIntegerField()
    action = models.CharField(max_length=40)
    actor = models.ForeignKey("tables.Staff", models.PROTECT, related_name="+", db_index=False)
    approver = models.ForeignKey("tables.Staff", models.PROTECT, null=True, related_name="+", db_index=False)
    day = models.ForeignKey("tables.Day", models.PROTECT, related_name="+")
    subject = models.UUIDField(null=True, db_index=True)
    # Keep this indexed, like every foreign key to an entry. An entry's legs are inserted before it, so SQLite
    # looks up all the rows that refer to an entry when inserting one.
    entry = models.ForeignKey("ledger.Entry", models.PROTECT, null=True, related_name="+")
    details = models.JSONField(default=dict)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["house", "number"], name="one_audit_number")]
        indexes = [models.Index(fields=["actor", "number"]), models.Index(fields=["house", "action"])]
