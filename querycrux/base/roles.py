"""The roles that a span can have, and the labels that mean something to the code."""

ROLES = WANTED, OTHER, REFUSED = ("wanted", "other", "refused")
ALSO = "also"  # inside the pipeline, a wanted product that is not the first; a result calls it wanted
PRODUCT, BRAND, MODEL, PRICE = "product", "brand", "model", "price"
CATEGORY = "category"  # the label of a taxonomy's line, whose text is a whole path
