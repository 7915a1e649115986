"""How work runs: whose call it is, who goes first, and what goes on in the background."""
