"""Give work to learners: their own copy, handouts, and exports to other graders."""
