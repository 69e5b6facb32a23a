"""From a project's files to training rows, terms and word vectors."""
