"""Grade a class: submissions -> answers -> run -> records -> pages."""
