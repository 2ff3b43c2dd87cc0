"""The published leaderboards as text, for the terminal and for a run's log."""

from contextlib import suppress

from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.records import digest
from benchmark_assets.store.snapshot import Snapshot


def published_leaderboards(snapshot: Snapshot) -> str:
    """They are kept, because loading the tracks' code would double the time of a run that finds nothing to do."""
    kept = snapshot.store.root / "leaderboards.txt"
    stamp = f"{digest(snapshot.provenance['fingerprint'], snapshot.provenance['outputs'])}\n".encode()
    with suppress(OSError):
        if (content := kept.read_bytes()).startswith(stamp):
            return content.removeprefix(stamp).decode()
    from benchmark_assets.tracks.registry import tracks_of

    text = "\n\n".join(str(board) for track in tracks_of(snapshot.study) for board in track.leaderboards(snapshot))
    with suppress(OSError):
        write_atomically(kept, stamp + text.encode())
    return text
