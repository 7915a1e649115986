"""What must not get in: secrets, and instructions in untrusted text. Pure."""
