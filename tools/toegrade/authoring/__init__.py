"""Adding cases, and learning what they catch."""
