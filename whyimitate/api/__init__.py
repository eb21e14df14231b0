"""The public functions, one module for each job, with the results that they return."""
