"""Asks the one engine that the user names for its top hits, with and without querycrux."""

import base64
import json
import re
from collections.abc import Mapping
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from querycrux.base.errors import QuerycruxError
from querycrux.result import Result
from querycrux.search import elasticsearch, solr
from querycrux.search.constraints import STATED
from querycrux.search.fields import check_fields
from querycrux.search.planning import search_plan

_TIMEOUT = 30


class EngineError(QuerycruxError):
    """The search engine cannot be reached, or refuses a request."""


class Hit(NamedTuple):
    id: str
    title: str
    score: float | None


class Engine:
    """`url` is that of an index or a Solr core, with any user:password@. No proxy is used and no redirect followed.

    A hit's id is its field `fields["id"]`, or else the engine's own.
    """

    def __init__(self, url: str, fields: Mapping[str, Any], kind: str | None = None) -> None:
        self._fields = check_fields(fields)
        try:
            self._url = parts = urlsplit(url)
            is_whole = (
                parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.path.strip("/")
            )
        except ValueError:
            is_whole = False
        if not is_whole:
            raise EngineError("name the index in the engine's address, as in http://localhost:9200/products")
        if kind not in (None, "elasticsearch", "opensearch", "solr"):
            raise EngineError(f"the engine must be elasticsearch, opensearch or solr, not {kind!r}")
        self.is_solr = kind == "solr" if kind else parts.path.startswith("/solr/")
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"  # without the password
        self._dialect = solr if self.is_solr else elasticsearch

    def plain(self, query: str, size: int = 10) -> list[Hit]:
        return self.search(self._dialect.plain(query, self._fields), size)

    def ours(self, result: Result, size: int = 10, filter_above: float | None = STATED) -> list[Hit]:
        return self.search(self._dialect.request(search_plan(result, filter_above), self._fields), size)

    def search(self, body: dict[str, Any], size: int = 10) -> list[Hit]:
        title, own_id = self._fields.title, self._fields.named.get("id")
        try:
            if self.is_solr:
                reply = self._post("select", body | {"limit": size, "fields": [own_id or "id", title, "score"]})
                found = [(row[own_id or "id"], row, row.get("score")) for row in reply["response"]["docs"]]
            else:
                reply = self._post("_search", body | {"size": size, "_source": [title.split(".")[0], own_id or title]})
                if reply.get("timed_out") or reply["_shards"]["failed"]:
                    raise EngineError(f"{self.address} answered from only a part of the index: {reply['_shards']}")
                rows = [(hit, hit.get("_source", {})) for hit in reply["hits"]["hits"]]
                found = [(_cell(row, own_id) if own_id else hit["_id"], row, hit["_score"]) for hit, row in rows]
        except (KeyError, TypeError, AttributeError) as error:
            raise EngineError(f"the reply of {self.address} lacks {error}: check the address and fields.id") from error
        return [Hit(str(key), _cell(row, title), score) for key, row, score in found]

    def _post(self, action: str, body: dict[str, Any]) -> Any:
        url, headers = self._url, {"content-type": "application/json"}
        if url.username:
            login = f"{unquote(url.username)}:{unquote(url.password or '')}"
            headers["authorization"] = "Basic " + base64.b64encode(login.encode()).decode()
        kind = HTTPSConnection if url.scheme == "https" else HTTPConnection
        connection = kind(url.hostname or "", url.port, timeout=_TIMEOUT)
        try:
            path = url.path.rstrip("/").removesuffix(f"/{action}")
            connection.request("POST", f"{path}/{action}", json.dumps(body), headers)
            reply = connection.getresponse()
            content = reply.read()
            if reply.status != 200:
                raise EngineError(f"{self.address} answered {reply.status}: {_reason(content)}")
            return json.loads(content)
        except (OSError, HTTPException, ValueError) as error:
            raise EngineError(
                f"{self.address} cannot be searched ({error}): check that the engine runs there"
            ) from error
        finally:
            connection.close()


def _reason(content: bytes) -> str:
    """Solr's error comes after an echo of the whole request."""
    text = content.decode(errors="replace")
    found = re.search(r'"(?:reason|msg)"\s*:\s*"((?:[^"\\]|\\.)*)"', text)
    return (found[1] if found else text)[:400]


def _cell(row: Any, field: str) -> str:
    """A stored field, which may be nested, a list, or a part of another such as title.english."""
    for step in [field] if field in row else field.split("."):
        row = row.get(step, "") if isinstance(row, dict) else row
    return str(row[0] if isinstance(row, list) and row else row)
