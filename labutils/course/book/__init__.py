"""Make the book: run the labs' sources, and build the site and the PDF."""
