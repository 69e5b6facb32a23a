"""Which encoding a file's text is in."""

import codecs
import re
from pathlib import Path
from typing import IO, cast

from querycrux.base.errors import DataError

UTF_8, AUTO = "utf-8", "auto"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252"]
DAMAGE = "\udc80"  # stands for bytes that are not text in the file's encoding
MARK_DAMAGE = "querycrux.damage"  # the `errors` argument that puts it there
_SURROGATE = re.compile("[\ud800-\udfff]")
_OUR_FILES = re.compile(r"(^|/)((labelled|lexicon)/starter/[^/]+|test/starter\.txt|sample_logs/[^/]+|served-[^/]+)$")
_SAMPLE_BYTES = 1_000_000

codecs.register_error(MARK_DAMAGE, lambda error: (DAMAGE, cast(UnicodeDecodeError, error).end))


def codec_of(path: Path, stream: IO[bytes], setting: str) -> str:
    """The encoding that the setting names, or chardet's guess. A starter's files and the server's logs are our own."""
    if setting == AUTO:
        import chardet  # slow to import, and seldom asked for

        options = {"max_bytes": _SAMPLE_BYTES, "include_encodings": ENCODINGS, "no_match_encoding": UTF_8}
        setting = chardet.detect(stream.read(_SAMPLE_BYTES), **options)["encoding"] or UTF_8  # type: ignore[arg-type]
    is_utf_8 = _OUR_FILES.search(path.as_posix()) or codecs.lookup(checked(setting)).name == UTF_8
    return "utf-8-sig" if is_utf_8 else setting


def checked(setting: str) -> str:
    try:
        "".encode("utf-8" if setting == AUTO else setting)
    except (LookupError, ValueError) as error:
        raise DataError(f"{setting!r} is no encoding: name one such as utf-8, gbk or big5, or auto") from error
    return setting


def is_whole(text: str) -> bool:
    """False for undecodable bytes, for the zeros of a binary file, and for half an emoji, as JSON can spell it."""
    return "\0" not in text and (text.isascii() or not _SURROGATE.search(text))
