"""The protein track's figures, and its part of the export."""
