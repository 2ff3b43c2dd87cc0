"""The protein track's pages of the site."""
