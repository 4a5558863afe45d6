"""The tuned algorithms: itemsets, rules and colour quantisation."""
