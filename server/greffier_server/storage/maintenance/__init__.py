"""Looking after a store: checks, backups, restores, upgrades, imports and erasures."""
