"""What a track builds its pages of the site from. `report` puts them together."""
