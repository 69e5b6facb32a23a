"""Hands each result what its search plan needs of the model."""

from querycrux.search.vocabulary import VOCABULARY_FILE, Vocabulary
from querycrux.steps.batch import Batch, Stored


class Rank:
    def __init__(self, stored: Stored) -> None:
        self.vocabulary: Vocabulary | None = None
        if checksum := stored.manifest.get("files", {}).get(VOCABULARY_FILE):
            # Read now, since a release may be pruned while its model is still in use.
            file = stored.folder / VOCABULARY_FILE
            self.vocabulary = Vocabulary(file, checksum, file.read_bytes())

    def __call__(self, batch: Batch) -> None:
        batch.ranking = self.vocabulary
