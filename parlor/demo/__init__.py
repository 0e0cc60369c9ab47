"""Sample houses, with a history made through the real use cases."""
