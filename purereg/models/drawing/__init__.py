"""SVG charts of plain numbers, and HTML tables. Boards load none of this."""
