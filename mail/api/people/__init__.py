"""People v1."""
