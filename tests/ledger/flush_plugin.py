"""Lets Django empty the test database, which the ledger's triggers would otherwise refuse."""

import pytest
from django.db import connections, transaction

from ledger import triggers


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_ledger_triggers():
    operations_class = type(connections["default"].ops)
    flush = operations_class.execute_sql_flush

    def unguarded_flush(operations, statements):
        with transaction.atomic(using=operations.connection.alias):
            triggers.remove(operations.connection)
            flush(operations, statements)
            triggers.install(operations.connection)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations_class, "execute_sql_flush", unguarded_flush)
        yield
