"""The model server: a frozen encoder and an FRNet head behind gRPC."""
