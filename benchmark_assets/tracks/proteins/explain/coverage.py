"""The lineage of what a search or a proteome covers, and of the flawless aligner's scores."""

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.sql import OFFLINE
from benchmark_assets.errors import UsageError
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.calls.numbering import numbered
from benchmark_assets.tracks.proteins.calls.projection import Carrier
from benchmark_assets.tracks.proteins.calls.searches import rules_of
from benchmark_assets.tracks.proteins.flawless import flawless_strata
from benchmark_assets.tracks.proteins.scores.workings import of_fmax

MAX_LISTED = 1000
_SEARCH = ("tool", "setting", "relative")


def explain_reach(snapshot: Snapshot, question: Question) -> Explanation:
    """The queries or the targets that a search hits."""
    published = _published(snapshot, question, _SEARCH)
    search = {name: published[name] for name in _SEARCH}
    is_queries = question.metric == "n_queries_hit"
    side, relative = ("query", None) if is_queries else ("target", search["relative"])
    parts = snapshot.store.read_parts(snapshot.sound(snapshot.shards("hits", **search)), [side])
    hit = set().union(*(pc.unique(part[side]).drop_null().to_pylist() for part in parts))
    proteins = snapshot.table("proteins", ["protein"], relative=relative)["protein"].to_pylist()
    missed = [{"protein": name} for name in proteins if name not in hit]
    return Explanation(
        search | {"metric": question.metric},
        published[question.metric],
        len(hit),
        [f"The search's {published['n_hits']:,} hits name {len(hit):,} of the {len(proteins):,} proteins as {side}."],
        [Section("not_hit", f"The {len(missed):,} that have no hit", missed[:MAX_LISTED])],
        published["outlier"],
        **lineage(snapshot, snapshot.shards("hits", **search)),
    )


def explain_share_without_call(snapshot: Snapshot, question: Question) -> Explanation:
    published = _published(snapshot, question, (*_SEARCH, "truth_set"))
    search, truth_set = {name: published[name] for name in _SEARCH}, published["truth_set"]
    idle = _hits_without_call(snapshot, search, truth_set) if search["relative"] else []
    n_idle, n_hits = sum(map(len, idle)), published["n_hits"]
    return Explanation(
        search | {"truth_set": truth_set, "metric": question.metric},
        published[question.metric],
        n_idle / n_hits,
        [f"Hits that carry no annotation of their target / hits = {n_idle:,} / {n_hits:,}"],
        [Section("hits", "Some of those hits", idle[0].slice(0, MAX_LISTED).to_pylist() if idle else [])],
        published["outlier"],
        **lineage(snapshot, snapshot.shards("projected_calls", **search), truth_set=truth_set),
    )


def explain_annotated_share(snapshot: Snapshot, question: Question) -> Explanation:
    """Of a relative or, with none, of the queries. It is the same for every tool."""
    wanted = {"truth_set": question.truth_set, "relative": question.relative}
    published = choose(snapshot.rows("proteome_coverage"), wanted)
    proteome = {name: published[name] for name in wanted}
    n_annotated = len(pc.unique(snapshot.table("annotations", ["protein"], **proteome)["protein"]))
    n_proteins = len(snapshot.table("proteins", ["length"], relative=proteome["relative"]))
    return Explanation(
        proteome | {"metric": question.metric},
        published["annotated_share"],
        n_annotated / n_proteins,
        [f"Proteins with an annotation / proteins = {n_annotated:,} / {n_proteins:,}"],
        [],
        published["outlier"],
        **lineage(snapshot, snapshot.shards("annotations", **proteome)),
    )


def explain_flawless(snapshot: Snapshot, question: Question) -> Explanation:
    wanted = {"truth_set": question.truth_set, "dedup_or_raw": question.calls}
    published = choose(snapshot.rows("flawless_scores"), wanted)
    truth_set = published["truth_set"]
    strata = snapshot.table("strata", **snapshot.shards("strata", truth_set=truth_set)[0].labels)
    queries = snapshot.table("proteins", ["protein", "length"], relative=None)
    with duckdb.connect(config=dict(OFFLINE)) as db:
        stratum = flawless_strata(db, queries, strata, rules_of(snapshot.study, truth_set))[question.calls]
    return Explanation(
        {name: published[name] for name in wanted} | {"metric": question.metric},
        published["fmax"],
        stratum.curve.fmax,
        ["Each query is aligned end to end with a copy of itself that has its annotations.", *of_fmax(stratum).formula],
        [],
        **lineage(snapshot, snapshot.shards("flawless_scores", truth_set=truth_set)),
    )


def _published(snapshot: Snapshot, question: Question, names: tuple[str, ...]) -> Row:
    row = choose(snapshot.rows("coverage"), {name: getattr(question, name) for name in names})
    if row.get(question.metric) is None:
        raise UsageError(f"{question.tool} has no {question.metric} here: {row['reason'] or 'it is undefined'}.")
    return row


def _hits_without_call(snapshot: Snapshot, search: Row, truth_set: str) -> list[pa.Table]:
    annotations = snapshot.table("annotations", truth_set=truth_set, relative=search["relative"])
    targets = pc.unique(annotations["protein"])
    carrier = Carrier(numbered(annotations, targets, pc.unique(annotations["family"])))
    columns = ["query", "qstart", "qend", "target", "tstart", "tend", "file", "line"]
    idle = []
    for hits in snapshot.store.read_parts(snapshot.sound(snapshot.shards("hits", **search)), columns):
        target = pc.index_in(hits["target"], targets).fill_null(len(targets))
        carries = np.zeros(len(hits), bool)
        for hit, _ in carrier.pairs(target.to_numpy(), hits["tstart"].to_numpy(), hits["tend"].to_numpy()):
            carries[hit] = True
        idle.append(hits.filter(~carries))
    return idle


EXPLAINERS = (
    Explainer(["n_queries_hit", "n_targets_hit"], explain_reach, ("setting", "relative")),
    Explainer(["share_without_call"], explain_share_without_call, ("setting", "relative", "truth_set")),
    Explainer(["annotated_share"], explain_annotated_share, ("relative", "truth_set")),
    Explainer(["flawless_fmax"], explain_flawless, ("truth_set", "calls")),
)
