"""Lists of names, one a line: accessions, or the contigs of a scope."""

from pathlib import Path

from benchmark_assets.formats.text.lines import read_text

# A comment, Excel's note of the separator, and the fence around a pasted list.
_NOT_NAMES = ("#", "sep=", "```")


def read_names(file: Path) -> dict[str, int]:
    """Each name with its first line. `#` starts a comment, and a tab ends the name, so a `.fai` index works."""
    names: dict[str, int] = {}
    for number, line in enumerate(read_text(file).split("\n"), 1):
        name = line.strip().split("\t")[0].split(" #")[0].strip().rstrip(",;").strip('"')
        if name and not name.startswith(_NOT_NAMES):
            names.setdefault(name, number)
    return names
