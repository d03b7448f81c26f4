"""The guided path from no labels to a finished study."""
