"""From some hits to their calls and verdicts against one truth set. Names are numbers here, and scores are merits."""

from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa

from benchmark_assets.engine.codes import row_codes
from benchmark_assets.engine.sql import run_model
from benchmark_assets.tracks.proteins.calls.numbering import NumberedTruth
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS

_CALL = ["setting", "protein", "family", "start", "end", "score"]


@dataclass(frozen=True)
class Called:
    raw: pa.Table
    dedup: pa.Table
    projected: pa.Table
    judged: pa.Table
    n_hits_with_call: dict[int, int]  # By setting.


def call_and_judge(
    db: duckdb.DuckDBPyConnection, hits: pa.Table, truth: NumberedTruth, query_lengths: pa.Table, with_dedup: bool
) -> Called:
    def sql(model: str, **tables: pa.Table) -> pa.Table:
        given = {"hits": hits, "query_lengths": query_lengths, **truth.tables, **tables}
        return run_model(db, model, given, {"is_direct": truth.is_direct})

    raw = sql("raw_calls")
    dedup = sql("dedup_calls", raw_calls=raw) if with_dedup else raw.select(_CALL).slice(0, 0)
    carried = sql("carried_annotations")
    kept = sql("dedup_calls", raw_calls=sql("carried_calls", carried_annotations=carried))
    projected = sql("projected_calls", carried_annotations=carried, kept_calls=kept)

    call_sets = [calls.select(_CALL) for calls in (raw, dedup, projected)]
    calls = pa.concat_tables(call_sets).combine_chunks()
    call_set = np.repeat(np.arange(len(CALL_SETS), dtype=np.int32), [len(each) for each in call_sets])
    matches = truth.matcher.matches(calls, calls["setting"].to_numpy() * len(CALL_SETS) + call_set)
    judged = sql("judged_calls", call_sets=calls.append_column("dedup_or_raw", [call_set]), matches=matches)
    # Every hit that makes a raw call carries that annotation too.
    return Called(raw, dedup, projected, judged, _hits_by_setting(carried))


def _hits_by_setting(rows: pa.Table) -> dict[int, int]:
    settings, n_settings = rows["setting"].to_numpy(), int(rows["setting"].to_numpy().max(initial=0)) + 1
    hits = np.sort(row_codes(rows, ["file", "line"]) * n_settings + settings)
    return dict(enumerate(np.bincount(hits[np.diff(hits, prepend=-1) > 0] % n_settings).tolist()))
