"""The results of `gittins`. Exact indices are tested against their definition, and all are computed again."""
