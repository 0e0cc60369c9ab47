from django.db import models

from tables.records import HouseRecord


class Table(HouseRecord):
    name = models.CharField(max_length=60)
    position = models.PositiveSmallIntegerField()
    rate = models.CharField(max_length=32, blank=True)
    in_service = models.BooleanField(default=True)
    is_retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
