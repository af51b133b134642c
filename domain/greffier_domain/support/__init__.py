"""What the vocabulary is built from: merge patches, name matching, validation messages and the dice proof."""
