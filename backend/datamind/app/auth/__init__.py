"""One local user, and the tokens that stand for them."""
