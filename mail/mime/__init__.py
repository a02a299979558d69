"""Mail as bytes: reading it however broken, and writing it the same way every time."""
