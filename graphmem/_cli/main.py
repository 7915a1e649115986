"""Parses the command line, and turns any failure into one line and an exit status."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import NoReturn

from graphmem._cli import (
    agent_commands,
    evaluation,
    graph_commands,
    ingest_command,
    mcp_command,
    memory_commands,
    operator_commands,
    people_commands,
    query_commands,
    reading_commands,
    report_commands,
    store_commands,
    thread_commands,
    upkeep_commands,
    view_command,
)
from graphmem._cli.command import Commands, Invocation
from graphmem._cli.output import warn
from graphmem._open import only_a_client
from graphmem._running.own_process import tune_own_process
from graphmem.errors import GraphmemError

_COMMAND_MODULES = (
    ingest_command,
    memory_commands,
    people_commands,
    graph_commands,
    query_commands,
    reading_commands,
    report_commands,
    view_command,
    agent_commands,
    thread_commands,
    upkeep_commands,
    store_commands,
    operator_commands,
    mcp_command,
    evaluation,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="graphmem", description="Graph and vector memory for AI agents.", allow_abbrev=False)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = Commands(parser)
    for module in _COMMAND_MODULES:
        module.register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if arguments.version:
        from importlib.metadata import version

        print(version("graphmem" if find_spec("kuzu") else "graphmem-client"))
        return 0
    if arguments.run is None:
        parser.print_help()
        return 2
    try:
        with Invocation(arguments) as invocation:
            if argv is None:  # the process is ours
                tune_own_process()
            return arguments.run(invocation) or 0
    except GraphmemError as error:
        warn(str(error))
        return 1
    except ModuleNotFoundError:
        if find_spec("kuzu"):
            raise
        warn(str(only_a_client()))
        return 1
    except KeyboardInterrupt:
        warn("Interrupted. What was stored so far is kept.")
        return 130
    except BrokenPipeError:  # piped into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
