"""Message catalogs: compiling them, and checking them against the source."""
