"""Correcting a recording's gaze, and detecting its fixations again."""
