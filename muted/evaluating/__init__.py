"""How well a model does on a user's own labelled posts, and which thresholds suit them."""
