"""From Markdown to an outline of headings, entries and tokenised sentences."""
