"""Plays agents through tasks and sums up their scores. It uses only the control API."""
