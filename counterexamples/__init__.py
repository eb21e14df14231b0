"""What breaks: witnesses, and the searches that find them."""
