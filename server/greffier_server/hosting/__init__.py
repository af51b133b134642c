"""What the host's own machine does around the server: its network, its tunnel, its bot and its backups."""
