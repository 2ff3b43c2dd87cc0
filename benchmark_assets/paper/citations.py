"""The works that the methods cite."""


def cite(*keys: str) -> str:
    """A mark for a sentence of the methods. The export turns it into numbers, and lists the works."""
    return f"[{'; '.join(f'@{key}' for key in keys)}]"
