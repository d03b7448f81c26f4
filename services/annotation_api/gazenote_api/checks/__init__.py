"""Blind checks of a frozen set of labels and suggestions, and the automatic labels that follow."""
