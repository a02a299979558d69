"""Tasks and grades in the control API."""
