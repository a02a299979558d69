"""What a timeline entry can do. Each kind says how it is written, checks its names, and happens."""
