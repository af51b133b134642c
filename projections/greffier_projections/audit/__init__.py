"""The campaign file, and its verification."""
