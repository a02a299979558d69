"""Search: a query is parsed into a tree (`grammar`), and a tree becomes a condition (`sql`)."""
