"""The stored read models, and the questions that they and the journal answer."""
