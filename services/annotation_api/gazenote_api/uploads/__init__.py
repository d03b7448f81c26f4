"""Takes in an upload's listing and files."""
