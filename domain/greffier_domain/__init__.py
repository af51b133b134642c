"""Pure rules: commands decide, events apply. No I/O, no clock, no ambient randomness."""
