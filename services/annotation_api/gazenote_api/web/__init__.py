"""The HTTP routes. They stay thin: rules are in the package above, and SQL in `store`."""
