"""The email triage game as worlds: its inboxes as seeds and tasks, scored by the game's own grader."""
