"""Read people's own tables, baskets and images."""
