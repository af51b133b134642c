"""Web Push: telling a member who is not looking that something waits for them. None of it is on the write path."""
