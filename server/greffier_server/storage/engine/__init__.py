"""Rows in and out of SQLite and PostgreSQL."""
