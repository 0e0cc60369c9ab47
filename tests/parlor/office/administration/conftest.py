import pytest
from django.urls import reverse


class Office:
    def __init__(self, client):
        self.client = client

    def as_(self, caller):
        self.client.force_login(caller.staff.user)
        return self

    def get(self, name, *args, **query):
        return self.client.get(reverse(f"office:{name}", args=args), query)

    def post(self, name, /, *args, **fields):
        return self.client.post(reverse(f"office:{name}", args=args), fields, headers={"HX-Request": "true"})


@pytest.fixture
def office(client, shop):
    return Office(client).as_(shop.owner)
