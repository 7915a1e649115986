"""Asks an OpenAI-compatible chat endpoint to read a page."""

import ipaddress
import json
import os
import re
import urllib.error
import urllib.request
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from graphmem._models.tokens import count_tokens
from graphmem._settings.schema import EndpointSettings
from graphmem.errors import InvalidArgumentError
from graphmem.types import ReadClaim, ReadName
from graphmem_extractors._by_model.instructions import ANSWER_SCHEMA
from graphmem_extractors._records import LOCAL, STATED

_MAX_REPLY_BYTES = 2**21
_FORMAT = {"type": "json_schema", "json_schema": {"name": "reading", "schema": ANSWER_SCHEMA}}
_OWN_FAULT = (400, 413, 422)  # statuses that this page caused, and the next may not


class Reply(NamedTuple):
    names: list[ReadName]
    claims: list[ReadClaim]


class EndpointError(Exception):
    """Its message quotes neither the page nor the reply."""

    def __init__(self, cause: str, *, is_outage: bool, retry_after: float | None = None, tokens: int = 0) -> None:
        super().__init__(cause)
        self.is_outage, self.retry_after, self.tokens = is_outage, retry_after, tokens


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Text and key go to the configured address and nowhere else."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Endpoint:
    def __init__(self, settings: EndpointSettings) -> None:
        url = urlsplit(settings.url or "")
        if url.scheme not in ("http", "https") or not url.hostname:
            raise InvalidArgumentError("extraction.endpoint.url must begin with http:// or https://.", "BAD_SETTING")
        key = os.environ.get(settings.key_variable) if settings.key_variable else None
        if settings.key_variable and not key:
            raise InvalidArgumentError(f"Set {settings.key_variable} to the endpoint's key.", "BAD_SETTING")
        self.name = "endpoint" if settings.model in (None, "", LOCAL, STATED) else str(settings.model)
        self._settings, self._takes_a_schema = settings, True
        self._url = url._replace(
            path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        ).geturl()
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self._opener = urllib.request.build_opener(
            _NoRedirects, urllib.request.ProxyHandler({} if _is_local(url.hostname) else None)
        )

    def read(self, instructions: str, page: str) -> tuple[Reply, int]:
        """With the tokens that it cost."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": page}]
        body: dict[str, Any] = {"messages": messages} | (
            {"model": self._settings.model} if self._settings.model else {}
        )
        body |= {"response_format": _FORMAT} if self._takes_a_schema else {}
        tokens = count_tokens(instructions + page)
        try:
            request = urllib.request.Request(self._url, json.dumps(body).encode(), self._headers)
            with self._opener.open(request, timeout=self._settings.timeout_seconds) as response:
                answer = json.loads(response.read(_MAX_REPLY_BYTES))
            content = answer["choices"][0]["message"]["content"]
            tokens = int((answer.get("usage") or {}).get("total_tokens") or tokens + count_tokens(content))
            return _parsed(content), tokens
        except urllib.error.HTTPError as error:
            if error.code in _OWN_FAULT and self._takes_a_schema:
                self._takes_a_schema = False
                return self.read(instructions, page)
            wait = error.headers.get("Retry-After", "")
            raise EndpointError(
                f"the endpoint answered with status {error.code}",
                is_outage=error.code not in _OWN_FAULT,
                retry_after=float(wait) if wait.isdecimal() else None,
            ) from None
        except TimeoutError:
            cause = "the endpoint took longer than extraction.endpoint.timeout_seconds"
            raise EndpointError(cause, is_outage=False, tokens=tokens) from None
        except OSError as error:
            raise EndpointError(f"the endpoint cannot be reached ({type(error).__name__})", is_outage=True) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise EndpointError(
                "the model's reply is not the JSON that was asked for", is_outage=False, tokens=tokens
            ) from None


def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


def _parsed(content: str) -> Reply:
    # Models think aloud first, and wrap JSON in prose or a code fence.
    content = re.split(r"</think(?:ing)?>", content)[-1]
    fields, _ = json.JSONDecoder().raw_decode(content, content.index("{"))
    names = [
        ReadName(
            name=each["name"],
            type=_text(each, "type"),
            aliases=[a for a in each.get("aliases") or () if isinstance(a, str)],
        )
        for each in fields.get("names") or ()
        if _text(each, "name")
    ]
    needed = ("subject", "predicate", "object", "sentence")
    claims = [
        ReadClaim(**{name: each[name] for name in needed}, status=_text(each, "status"), since=_text(each, "since"))
        for each in fields["claims"]
        if all(_text(each, name) for name in needed)
    ]
    return Reply(names, claims)


def _text(fields: object, name: str) -> str | None:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else None
