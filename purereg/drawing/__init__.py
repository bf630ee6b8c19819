"""SVG charts of plain numbers."""
