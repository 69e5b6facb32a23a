"""The roles that a span can have, and the labels that mean something to the code."""

# ALSO is a wanted product that is not the query's first. A result calls it wanted.
ROLES = WANTED, OTHER, REFUSED, ALSO = ("wanted", "other", "refused", "also")
PRODUCT, BRAND, MODEL, PRICE = "product", "brand", "model", "price"
CATEGORY = "category"  # the label of a taxonomy's line, whose text is a whole path
