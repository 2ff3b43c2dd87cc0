"""What a track gives the export: its figures, its tables and its part of the methods."""
