"""What is true: the formula language, the exact model, and the methods that prove."""
