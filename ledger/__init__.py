"""Double-entry books in integers, guarded by the database. Described in docs/books.md."""
