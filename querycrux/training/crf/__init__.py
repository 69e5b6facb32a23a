"""Training the CRF."""
