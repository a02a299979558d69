"""The control API, under /api/v1. Harnesses call it with a team's key; agents never do."""
