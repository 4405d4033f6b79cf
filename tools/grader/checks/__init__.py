"""The checks of each assignment, which any correct solution passes, and their hints."""
