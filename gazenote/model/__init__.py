"""The model server's contract. The stubs in `v1` are generated from `protos/`."""

MAX_AOIS = 256  # with the background
