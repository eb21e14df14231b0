"""The results on Gittins indices."""
