"""The checker for written proofs, and the shipped theories. It can only ask the kernel for theorems."""
