"""The roles that a span can have, and the labels that mean something to the code."""

ROLES = WANTED, OTHER, REFUSED = ("wanted", "other", "refused")
PRODUCT, BRAND, MODEL, PRICE = "product", "brand", "model", "price"
