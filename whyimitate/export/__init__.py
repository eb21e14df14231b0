"""Results as files that other programs check: Lean 4 and SMT-LIB."""
