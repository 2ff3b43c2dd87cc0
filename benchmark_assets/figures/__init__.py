"""Figures in Vega-Lite. Each is defined once, and drawn both by the site and by the export."""
