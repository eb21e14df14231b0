"""One grammar and one term type, with a module for each way of reading a term."""
