"""Every write to tasks and grades."""
