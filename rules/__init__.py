"""A house's rules as pure functions on integers: no database, no clock."""
