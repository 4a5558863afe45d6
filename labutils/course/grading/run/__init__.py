"""Run students' code, and check what it gives."""
