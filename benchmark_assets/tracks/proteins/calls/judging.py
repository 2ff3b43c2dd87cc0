"""From some hits to their calls and verdicts against one truth set. Names are numbers here, and scores are merits."""

from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa

from benchmark_assets.engine.codes import starts_run
from benchmark_assets.engine.sql import run_model
from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.calls.dedup import CALL, dedup
from benchmark_assets.tracks.proteins.calls.numbering import NumberedTruth
from benchmark_assets.tracks.proteins.calls.projection import as_carried, projected_calls
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS

_CALL = [*CALL, "score"]
# What each column of `dedup_calls` and of `judged_calls` is computed from.
DEDUP_LINEAGE = {name: [f"raw_calls.{name}"] for name in _CALL}
_COPIED = {name: [f"{call_set}_calls.{name}" for call_set in CALL_SETS] for name in _CALL}
JUDGED_LINEAGE = _COPIED | {
    "verdict": [*_COPIED["start"], *_COPIED["end"], "annotations.start", "annotations.end"],
    "true_start": ["annotations.start"],
    "true_end": ["annotations.end"],
}


@dataclass(frozen=True)
class Called:
    raw: pa.Table
    dedup: pa.Table
    projected: pa.Table
    judged: pa.Table
    n_hits_with_call: dict[int, int]  # By setting.


def call_and_judge(
    db: duckdb.DuckDBPyConnection, hits: pa.Table, truth: NumberedTruth, query_lengths: Integers, with_dedup: bool
) -> Called:
    raw = run_model(
        db, "raw_calls", {"hits": hits, "target_annotations": truth.on_targets}, {"is_direct": truth.carrier is None}
    )
    kept = dedup(raw.select(_CALL).slice(0, None if with_dedup else 0))
    carried = truth.carrier.carried(hits, query_lengths) if truth.carrier else as_carried(hits)
    projected = projected_calls(hits, carried)

    call_sets = [calls.select(_CALL) for calls in (raw, kept, projected)]
    calls = pa.concat_tables(call_sets).combine_chunks()
    call_set = np.repeat(np.arange(len(CALL_SETS), dtype=np.int32), [len(each) for each in call_sets])
    matches = truth.matcher.matches(calls, calls["setting"].to_numpy() * len(CALL_SETS) + call_set)
    columns = {"dedup_or_raw": call_set, "verdict": truth.matcher.verdicts(calls, matches)}
    judged = pa.table({name: rows[name] for rows in (calls, matches) for name in rows.column_names} | columns)
    # Every hit that makes a raw call carries that annotation too.
    hit = carried["hit"].to_numpy()
    n_hits_with_call = np.bincount(hits["setting"].to_numpy()[hit[starts_run(hit)]]).tolist()
    return Called(raw, kept, projected, judged, dict(enumerate(n_hits_with_call)))
