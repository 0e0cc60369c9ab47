"""What a house prints from its rules."""
