"""Questions about published results: explaining, comparing and verifying them."""
