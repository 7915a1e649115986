"""The interactive picture: one HTML page that needs no network."""

from graphmem.explore._view.picture import View, view

__all__ = ["View", "view"]
