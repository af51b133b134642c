"""What viewers read, computed from the journal: state, sheets, log, statistics and reports."""
