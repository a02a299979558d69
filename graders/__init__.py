"""Tasks, and the grading of what an agent really changed."""
