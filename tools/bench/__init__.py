"""`make bench`: toegrade beside its rivals, on the same submissions in one run."""
