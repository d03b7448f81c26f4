"""All SQL. A function that changes a project expects to run inside `Backend.change`."""
