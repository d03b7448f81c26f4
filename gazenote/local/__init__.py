"""The local mode: PostgreSQL, NATS and every service as child processes."""
