"""Which parts of this track a study needs."""

from benchmark_assets.study.model import Study


def has_scop(study: Study) -> bool:
    return study.homology is not None


def has_pairs(study: Study) -> bool:
    """SCOP's searches are scored on their pairs, and so is every search of a relative."""
    return has_scop(study) or any(not search.is_direct for search in study.searches)


def has_searches_without_positions(study: Study) -> bool:
    return any(not search.has_positions for search in study.searches)


def has_decoys(study: Study) -> bool:
    return bool(study.decoys)
