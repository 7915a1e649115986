"""The words that extraction knows, as data. No logic lives here."""
