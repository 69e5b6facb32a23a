"""Token features, and the CRF that proposes spans from them."""
