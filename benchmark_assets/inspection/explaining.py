"""Finding who answers for a number."""

from collections.abc import Iterator

from benchmark_assets.errors import UsageError, listed, near_match
from benchmark_assets.explain.choosing import other_options, refuse_other_options
from benchmark_assets.explain.explanation import Explanation
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.registry import tracks_of


def explain(snapshot: Snapshot, question: Question) -> Explanation:
    known: dict[str, None] = {}
    able = []
    for explainer in _explainers(snapshot):
        known |= dict.fromkeys(explainer.metrics)
        if question.metric in explainer.metrics:
            # Two tracks can have a metric of one name, and then the options tell which is meant.
            if not other_options(question, explainer.options):
                return explainer.explain(snapshot, question)
            able.append(explainer)
    if able:
        refuse_other_options(question, able[0].options)
    hint = near_match(question.metric, known)
    raise UsageError(f"There is no --metric {question.metric!r}{hint}. The choices are: {listed(known, 80)}.")


def _explainers(snapshot: Snapshot) -> Iterator[Explainer]:
    for track in tracks_of(snapshot.study):
        yield from track.explainers(snapshot)
    if "compute" in snapshot.assets:
        from benchmark_assets.costs.explain import explainer

        yield explainer(snapshot)
