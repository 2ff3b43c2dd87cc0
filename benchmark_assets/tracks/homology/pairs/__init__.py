"""The engine: from scored pairs and a truth to sensitivities. It reads no file and no table."""
