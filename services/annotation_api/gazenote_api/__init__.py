"""The annotation API and its worker."""
