"""Output: results become the text report, the report files and the CSV table."""
