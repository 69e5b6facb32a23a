"""`querycrux serve`: the model over HTTP."""
