"""The pages that grading writes."""
