"""Workspace Worlds: isolated Google Workspaces for AI agents. Importing this loads no Django."""
