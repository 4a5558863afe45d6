"""What the marks folder remembers: results, and marks given by hand."""
