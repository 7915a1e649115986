"""An agent that remembers its user across restarts. It keeps nothing itself, and needs no LLM.

Start `graphmem serve`, and run this twice. Say "My name is Alex. I prefer tea to coffee." the first time, and ask
"What is my name?" the second. End a run with Ctrl-D.
"""

import argparse
import sys

import graphmem

THREAD = "chat"
BUDGET = 500  # tokens of memory in each prompt


def answer(message: str, context: graphmem.Context) -> str:
    """Stands in for a model, which would be given `context.text` and the message."""
    if not message.endswith("?"):
        return "Noted."
    return f'You told me: "{context.memories[0].text}"' if context.memories else "I do not know yet."


def converse(memory: graphmem.Client, user: str) -> None:
    known = memory.context(budget=BUDGET).memories  # with no query: the current facts and preferences
    print("Welcome back. I remember:" if known else "Hello. Tell me about yourself.")
    for each in known:
        print(f"- {each.text}")
    for message in filter(None, map(str.strip, sys.stdin)):
        memory.threads.append(THREAD, graphmem.Event(message, role="user", name=user))
        reply = answer(message, memory.context(message, budget=BUDGET, thread=THREAD))
        memory.threads.append(THREAD, graphmem.Event(reply, role="assistant"))
        memory.threads.reflect(THREAD)  # keeps what is durable, and goes on from here next time, even after a crash
        print(reply, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="127.0.0.1:7717", metavar="HOST:PORT")
    parser.add_argument("--user", default="me", help="each user has a namespace of their own")
    arguments = parser.parse_args()
    try:
        with graphmem.connect(arguments.server, namespace=f"users/{arguments.user}") as memory:
            converse(memory, arguments.user)
    except graphmem.GraphmemError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
