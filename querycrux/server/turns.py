"""A long request is answered a slice at a time, so that short ones never wait for more than a slice.

A thread would not do: it would hold Python's lock for milliseconds each time that a short request let go of it.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Any, TypeVar

from fastapi import HTTPException, Response
from fastapi.responses import StreamingResponse

from querycrux.text.normalize import MAX_QUERY_LENGTH, normalize

SLICE_CHARACTERS = 2000  # about ten milliseconds of work at the worst
MOST_ANSWER_BYTES = 64_000_000
MOST_ADDED_CHARACTERS = 10_000  # beyond a tenth of the length, or a small request could cost as much as a large one
_LOOKED_AT = 5000  # characters of an item, since a longer one has paid for its parse by its size
_LOOP_PASSES = 4  # enough for a new connection to be accepted, read and answered

Item = TypeVar("Item")
encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Turns:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()  # several long requests take their slices in turn, not all in one pass

    async def answer(
        self, key: str, items: Sequence[Item], work: Callable[[list[Item]], list[Any]], cost: Callable[[Item], int]
    ) -> Response:
        """The JSON `{key: work(items)}`. `cost` tells how long an item takes, in characters."""
        pieces, length = [f'{{"{key}":['.encode()], 0
        for number, some in enumerate(_slices(items, cost)):
            if number:
                async with self._turn:
                    for _ in range(_LOOP_PASSES):
                        await asyncio.sleep(0)
            pieces.append(f"{',' * bool(number)}{encode(work(some))[1:-1]}".encode())
            if (length := length + len(pieces[-1])) > MOST_ANSWER_BYTES:
                raise HTTPException(413, f"the answer would be over {MOST_ANSWER_BYTES:,} bytes: send less at a time")
        pieces.append(b"]}")
        if length < 1_000_000:
            return Response(b"".join(pieces), media_type="application/json")
        headers = {"content-length": str(sum(map(len, pieces)))}
        return StreamingResponse(_one_by_one(pieces), headers=headers, media_type="application/json")


def _slices(items: Sequence[Item], cost: Callable[[Item], int]) -> Iterator[list[Item]]:
    some: list[Item] = []
    filled = added = 0
    for item in items:
        text = str(item)[:_LOOKED_AT]
        growth = max(0, len(normalize(text)) - len(text))  # ﷺ is one character, and becomes eighteen
        if (added := added + min(growth, MAX_QUERY_LENGTH) - len(text) // 10) > MOST_ADDED_CHARACTERS:
            raise HTTPException(413, "normalising makes these texts much longer: send less at a time")
        if (filled := filled + (size := cost(item) + growth)) > SLICE_CHARACTERS and some:
            yield some
            some, filled = [], size
        some.append(item)
    if some:
        yield some


async def _one_by_one(pieces: list[bytes]) -> AsyncIterator[bytes]:
    """Joining them would take twice the memory."""
    for piece in pieces:
        yield piece
        await asyncio.sleep(0)
