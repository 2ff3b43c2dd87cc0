"""The one script that a page needs to draw figures."""

import hashlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

CREDIT = b"// Vega, Vega-Lite and Vega-Embed: BSD 3-Clause License, University of Washington Interactive Data Lab."


def figure_script() -> bytes:
    ours = (Path(__file__).with_suffix("") / "figure.js").read_bytes()
    # In a function, since the short names of Vega's bundle would clash with a page's.
    return b"%b\n(() => {\n%b\n})();\n%b" % (CREDIT, _vega(), ours)


def _vega() -> bytes:
    """Defines `vegaEmbed`. Making it takes over a second, so the user's cache keeps it."""
    folder = user_cache_path("benchmark-assets") / f"vega-{version('vl-convert-python')}"
    with suppress(OSError):
        for path in folder.glob("*.js"):
            if path.name == _name(script := path.read_bytes()):
                return script
    import vl_convert

    script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;").encode()
    # A home folder that cannot be written costs only time.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _name(script)).write_bytes(script)
    return script


def _name(script: bytes) -> str:
    """By content, so that a file that was cut short, or is still being written, is not used."""
    return f"{hashlib.sha256(script).hexdigest()[:16]}.js"
