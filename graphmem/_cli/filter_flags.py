"""The flags that build a `Filter`."""

import argparse
import json
from typing import Any

from graphmem.types import Filter

_EXACT = ("kind", "source", "author", "thread", "entity", "key", "status")


def add_filter_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("only memories with")
    for name in _EXACT:
        group.add_argument(f"--{name}")
    group.add_argument("--since", metavar="DATE")
    group.add_argument("--until", metavar="DATE")
    add_label_flags(group)


def add_label_flags(parser: Any) -> None:
    parser.add_argument("--tag", action="append", default=[], dest="tags", metavar="TAG", help="may be repeated")
    parser.add_argument("--metadata", type=json_object, metavar="JSON", help="a JSON object")


def filter_from(arguments: argparse.Namespace) -> Filter | None:
    given = Filter(**{name: getattr(arguments, name) for name in (*_EXACT, "since", "until", "tags", "metadata")})
    return None if given == Filter(tags=[]) else given


def json_object(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise argparse.ArgumentTypeError("""it is not JSON, such as '{"team": "ash"}'""") from None
