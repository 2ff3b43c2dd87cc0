"""The one list of tracks."""

from benchmark_assets.study.model import Study
from benchmark_assets.tracks.clusters import track as clusters
from benchmark_assets.tracks.homology import track as homology
from benchmark_assets.tracks.proteins import track as proteins
from benchmark_assets.tracks.track import Track

TRACKS = (proteins.TRACK, homology.TRACK, clusters.TRACK)


def tracks_of(study: Study) -> list[Track]:
    return [track for track in TRACKS if track.is_in(study)]
