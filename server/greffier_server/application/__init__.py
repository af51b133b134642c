"""The write path. It knows nothing of FastAPI or of sockets."""
