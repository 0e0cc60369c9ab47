from collections.abc import Iterator

from django.db.backends.utils import CursorWrapper

from ledger.triggers import conditions
from ledger.triggers.conditions import PREFIX, TABLES, Refusals, changed

# INSERT OR REPLACE deletes the rows it collides with, and fires no delete trigger unless the connection
# has set recursive_triggers. So an insert is refused if it collides on any unique key.
_UNIQUE_KEYS = {
    "ledger_account": ['book_id = NEW.book_id AND kind = NEW.kind AND "key" = NEW."key" AND unit = NEW.unit'],
    "ledger_book": ["id = NEW.id"],
    "ledger_entry": [
        "id = NEW.id",
        "book_id = NEW.book_id AND number = NEW.number",
        "reverses_id = NEW.reverses_id",
    ],
    "ledger_leg": [],
    "ledger_note": ["entry_id = NEW.entry_id"],
    "ledger_period": ["id = NEW.id", "book_id = NEW.book_id AND state <> 'closed'"],
    "ledger_tokenkind": ["book_id = NEW.book_id AND code = NEW.code"],
}

_NEW_LEG: Refusals = {
    conditions.LATE_LEG: "EXISTS (SELECT 1 FROM ledger_entry WHERE id = NEW.entry_id)",
    "amounts are integers": "typeof(NEW.amount) <> 'integer'",
}


def create(cursor: CursorWrapper) -> None:
    for _name, sql in _definitions():
        cursor.execute(sql)


def remove(cursor: CursorWrapper) -> None:
    for name in _installed(cursor):
        cursor.execute(f'DROP TRIGGER "{name}"')


def missing(cursor: CursorWrapper) -> list[str]:
    installed = _installed(cursor)
    return [name for name, sql in _definitions() if installed.get(name) != sql]


def _installed(cursor: CursorWrapper) -> dict[str, str]:
    cursor.execute(
        "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND name GLOB %s", [PREFIX + "*"]
    )
    return dict(cursor.fetchall())


def _definitions() -> Iterator[tuple[str, str]]:
    for table in sorted(TABLES):
        collisions = " OR ".join(
            f"EXISTS (SELECT 1 FROM {table} WHERE {key})"
            for key in ["rowid = NEW.rowid", *_UNIQUE_KEYS[table]]
        )
        on_insert = {
            "rows are never replaced": collisions,
            **conditions.BEFORE_INSERT.get(table, {}),
            **(_NEW_LEG if table == "ledger_leg" else {}),
        }
        on_update = {**conditions.BEFORE_UPDATE[table], "rows are never replaced": changed("rowid")}
        yield _trigger(table, "BEFORE INSERT", on_insert)
        yield _trigger(table, "BEFORE UPDATE", on_update)
        yield _trigger(table, "BEFORE DELETE", conditions.NO_DELETE)
    yield _trigger("ledger_entry", "AFTER INSERT", conditions.NEW_ENTRY, then=conditions.APPLY_ENTRY)


def _trigger(table: str, event: str, refusals: Refusals, then: str = "") -> tuple[str, str]:
    name = conditions.trigger_name(table, event)
    checks = "".join(
        f"SELECT RAISE(ABORT, 'ledger: {message}') WHERE {condition};\n"
        for message, condition in refusals.items()
    )
    return name, f"CREATE TRIGGER {name} {event} ON {table} BEGIN\n{checks}{then}END"
