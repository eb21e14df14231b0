"""Ways of applying the kernel's rules. Nothing here is trusted: a mistake can only lose a proof."""
