"""Discovery: a path becomes a list of Submission."""
