"""The paper's process, played out in NumPy. It shares value types with the exact code, and no formulas."""
