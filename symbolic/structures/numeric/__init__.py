"""A search in floating point. It only proposes: its points are rounded to fractions and confirmed exactly."""
