"""What a world does by itself: its timeline, its colleagues and its faults. See docs/living-worlds.md.

A timeline entry waits as a timer or as a `Trigger`, and ends as a `Happening`. A colleague's reaction
only adds an entry, so an answer that is on its way is forked, exported and logged like any other.
"""
