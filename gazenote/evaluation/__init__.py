"""The paper's experiment on a labelled study, with no server. Only `gazenote evaluate` may import this package."""
