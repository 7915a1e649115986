"""What a page states exactly: fields, tables, front matter and diagrams."""
