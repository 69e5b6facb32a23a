"""Which encoding a file's text is in."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, cast

from querycrux.base.errors import DataError

AUTO = "auto"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252"]
DAMAGE = "\udc80"  # stands for bytes that are not text in the file's encoding
MARK_DAMAGE = "querycrux.damage"  # the `errors` argument that puts it there
_SURROGATE = re.compile("[\ud800-\udfff]")
_OUR_FILES = re.compile(r"(^|/)((labelled|lexicon)/starter/[^/]+|test/starter\.txt|sample_logs/[^/]+|served-[^/]+)$")
_SAMPLE_LINES, _BLOCK = 200, 2**16

codecs.register_error(MARK_DAMAGE, lambda error: (DAMAGE, cast(UnicodeDecodeError, error).end))


def codec_of(path: Path, stream: IO[bytes], setting: str) -> str:
    """The encoding that the setting names, or else chardet's. A starter's files and the server's logs are our own."""
    if setting != AUTO:
        return "utf-8" if _OUR_FILES.search(path.as_posix()) else checked(setting)
    import chardet  # slow to import, and most runs of `parse` read no file

    sample = b"".join(islice(_telling_lines(stream), _SAMPLE_LINES))
    # chardet rules UTF-8 out for one cut character, and then garbles every row as something else.
    characters = re.sub("[\0-\x7f]+", "", sample[: chardet.DEFAULT_MAX_BYTES].decode(errors="replace"))
    if 0 < 3 * characters.count("\ufffd") <= len(characters):
        return "utf-8"
    if not (found := chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="utf-8")["encoding"]):
        raise DataError(
            f"{path} is not text: unpack it, or save it as CSV, xlsx, JSON Lines or Parquet with that ending"
        )
    return found


def checked(setting: str) -> str:
    try:
        "".encode("utf-8" if setting == AUTO else setting)
    except (LookupError, ValueError) as error:
        raise DataError(f"{setting!r} is no encoding: name one such as utf-8, gbk or big5, or auto") from error
    return setting


def is_whole(text: str) -> bool:
    """False for undecodable bytes, and for the half of an emoji that JSON's escapes can spell."""
    return text.isascii() or not _SURROGATE.search(text)


def _telling_lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Plain ASCII lines say nothing of the encoding, and would drown the few that do. UTF-16 has none."""

    def tells(part: bytes) -> bool:
        return not part.isascii() or b"\0" in part

    while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
        if tells(block):
            yield from filter(tells, io.BytesIO(block))
