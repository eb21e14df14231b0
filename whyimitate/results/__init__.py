"""What the public functions return: frozen data, and the document that each becomes."""
