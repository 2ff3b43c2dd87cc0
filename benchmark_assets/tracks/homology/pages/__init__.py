"""The Homology page, and the parts of Coverage and Methods that are about pairs."""
