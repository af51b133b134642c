"""What HTTP and the sockets have in common: reading commands, problems, rates and links."""
