"""Files and their sharing: Drive v3."""
