"""The steps that a submission flows through. `pipeline` puts them in order."""
