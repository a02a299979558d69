#!/usr/bin/env python3
"""The model baseline for email triage. docs/email-triage.md has its variables and options."""

from email_triage.baseline import main

if __name__ == "__main__":
    main()
