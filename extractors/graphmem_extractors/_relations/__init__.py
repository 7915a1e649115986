"""From an outline and known names to claims."""
