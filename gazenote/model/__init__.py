"""The model server's contract. The stubs in `v1` are generated from `protos/`."""

MAX_AOIS = 256  # with the background
MAX_CALLS = 32  # in one of the server's queues

GREEN_FROM = 0.85
"""At the default trust, a reliable AOI's suggestion is green from this confidence on."""
