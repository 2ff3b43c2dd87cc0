"""The cluster track's pages of the site."""
