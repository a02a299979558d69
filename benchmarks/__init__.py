"""Measures a real service, over HTTP on loopback. docs/performance.md has the method."""
