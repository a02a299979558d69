"""Isolated, copy-on-write worlds. This app knows no service: each one registers its own parts."""
