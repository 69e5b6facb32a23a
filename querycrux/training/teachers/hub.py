"""Pretrained models, from a folder or from the Hugging Face hub."""

from pathlib import Path
from typing import Any

import transformers

# The defaults are pinned, so that training repeats and a changed upload is never run.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "google-bert/bert-base-chinese": "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}


def pretrained(name: str, kind: Any = transformers.AutoModel, **options: Any) -> tuple[Any, Any]:
    """Its tokenizer and model. `name` is a folder, a name on the hub, or `name@revision`.

    The hub is asked only for what this machine lacks, since one that cannot be reached takes minutes to say so.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name, _, revision = (name, "", "") if Path(name).exists() else name.partition("@")

    def load(is_offline: bool) -> tuple[Any, Any]:
        source = {"revision": revision or REVISIONS.get(name, "main"), "local_files_only": is_offline}
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        if len(tokenizer) <= len(tokenizer.all_special_ids):  # transformers makes an empty one where files are missing
            raise OSError(f"{name} has no vocabulary")
        return tokenizer, kind.from_pretrained(name, **source, **options)

    try:
        return load(is_offline=True)
    except (OSError, ValueError, TypeError):
        return load(is_offline=False)
