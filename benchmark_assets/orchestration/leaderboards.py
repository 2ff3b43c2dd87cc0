"""The leaderboards, for the terminal, a run's log and the assets that show them."""

from contextlib import suppress
from typing import TYPE_CHECKING

from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.records import digest
from benchmark_assets.store.snapshot import Snapshot

if TYPE_CHECKING:
    from benchmark_assets.explain.explanation import Section
    from benchmark_assets.tracks.track import Track

# No leaderboard is made from these, which a run adds last.
_OUTPUTS = ("catalog", "report", "provenance")
_LATEST: dict[Track, tuple[str, list[Section]]] = {}


def leaderboards_of(track: Track, snapshot: Snapshot) -> list[Section]:
    """Remembered, because a run shows them three times, and those of a large study take a second to make."""
    stamp = digest(snapshot.study, sorted(pair for pair in snapshot.versions.items() if pair[0] not in _OUTPUTS))
    latest = _LATEST.get(track)
    if not latest or latest[0] != stamp:
        latest = _LATEST[track] = stamp, list(track.leaderboards(snapshot))
    return latest[1]


def published_leaderboards(snapshot: Snapshot) -> str:
    """They are kept, because loading the tracks' code would double the time of a run that finds nothing to do."""
    kept = snapshot.store.root / "leaderboards.txt"
    stamp = f"{digest(snapshot.provenance['fingerprint'], snapshot.provenance['outputs'])}\n".encode()
    with suppress(OSError):
        if (content := kept.read_bytes()).startswith(stamp):
            return content.removeprefix(stamp).decode()
    from benchmark_assets.tracks.registry import tracks_of

    boards = (board for track in tracks_of(snapshot.study) for board in leaderboards_of(track, snapshot))
    text = "\n\n".join(map(str, boards))
    with suppress(OSError):
        write_atomically(kept, stamp + text.encode())
    return text
