"""Execution: a Submission becomes a list of CheckResult, in a sandboxed worker process."""
