"""The steps of a parse. Each opens its own files in a model's folder, and fills in a `Batch`."""
