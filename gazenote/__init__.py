"""What the services share, and the tools that drive them. The Python client is `gazenote.client.Client`."""
