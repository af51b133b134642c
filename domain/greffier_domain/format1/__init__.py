"""What only entries of earlier releases need, from format 1 on. No new command comes here."""
