"""What each call set gives a flawless aligner: each query aligned end to end with an annotated copy of itself."""

from collections.abc import Iterator

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.codes import encoded
from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.tracks.proteins.calls.hits import NUMBERED_HITS
from benchmark_assets.tracks.proteins.calls.judging import call_and_judge
from benchmark_assets.tracks.proteins.calls.numbering import NumberedTruth, numbered
from benchmark_assets.tracks.proteins.calls.searches import TruthRules, rules_of
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS
from benchmark_assets.tracks.proteins.reference.tables import Proteins, Strata
from benchmark_assets.tracks.proteins.scores.judged import Scoring, judged_searches
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.tables import FlawlessScores
from benchmark_assets.tracks.proteins.scores.truth import Truth


def flawless_strata(
    db: duckdb.DuckDBPyConnection, queries: pa.Table, strata: pa.Table, rules: TruthRules
) -> dict[str, Stratum]:
    """By call set. `strata` may be those of any relative."""
    truth = Truth(strata.filter(pc.field("stratum_axis") == "all"))
    proteins, families = queries["protein"].combine_chunks(), pc.unique(truth.annotations["family"])
    annotations = numbered(truth.annotations, proteins, families)
    each, ones = np.arange(len(proteins)), np.ones(len(proteins), int)
    whole = {"query": each, "target": each, "qend": queries["length"], "tend": queries["length"], "line": each + 1}
    hits = pa.table({name: whole.get(name, ones) for name in NUMBERED_HITS.names}).cast(NUMBERED_HITS)
    lengths = queries["length"].to_numpy()
    judged = call_and_judge(db, hits, NumberedTruth(rules, annotations, annotations, truth), lengths, True).judged
    for name, names in {"dedup_or_raw": CALL_SETS, "protein": proteins, "family": families}.items():
        judged = judged.drop_columns(name).append_column(name, encoded(judged[name], names))
    searches = judged_searches(truth, [judged], Scoring(), dedup_or_raw=CALL_SETS)
    return {name: Stratum(search, "all", "all") for (name,), search in searches.items()}


def plan(planner: Planner) -> Iterator[Task[TruthRules]]:
    for name in planner.study.truth_sets:
        strata = Selection(Strata, planner.select(Strata, truth_set=name).shards[:1])
        yield Task(
            {"truth_set": name}, [planner.select(Proteins, relative=None), strata], params=rules_of(planner.study, name)
        )


def build(work: Work[TruthRules]) -> pa.Table:
    strata = flawless_strata(work.db, work.table(Proteins, ["protein", "length"]), work.table(Strata), work.params)
    return FlawlessScores.from_rows([{"dedup_or_raw": name, "fmax": each.curve.fmax} for name, each in strata.items()])


STEP = Step(
    [Asset(FlawlessScores, reads=[Proteins, Strata])],
    "scores",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
