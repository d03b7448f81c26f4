"""Trials and exclusions: where they come from, and which fixations they hold."""
