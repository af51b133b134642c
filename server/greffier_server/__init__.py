"""Storage, the write path, the gateway, the HTTP API and the command line."""
