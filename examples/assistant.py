"""An assistant over three conversations, in which its user changes their mind. It needs no LLM and no server."""

import tempfile

import graphmem

CONVERSATIONS = {
    "2026-03-02": [
        "I have a nut allergy, so which of these cereals is safe?",
        "I prefer window seats on trains.",
        "From now on, always give distances in kilometres.",
    ],
    "2026-06-15": ["I've gone off window seats, I prefer the aisle now."],
    "2026-09-20": ["Book me a table for Friday.", "Reserve my train to the coast."],
}

with tempfile.TemporaryDirectory() as folder, graphmem.open(folder) as memory:
    for day, said in CONVERSATIONS.items():
        print(f"\n{day}")
        for minute, text in enumerate(said):
            print(f"> {text}")
            if day == max(CONVERSATIONS):
                print(memory.context(text, budget=200).text)  # what a model would be given with the message
            message = {"role": "user", "content": text}
            (kept,) = memory.remember_chat([message], thread=day, occurred_at=f"{day}T09:{minute:02}Z")
            for old in kept.replaced:
                print(f"  replaces: {old.text}")

    print("\nThe profile")
    for line in memory.profile().lines:
        print(f"{line.group}: {line.text}")
