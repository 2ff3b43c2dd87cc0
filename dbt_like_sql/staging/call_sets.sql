-- One row per raw call, per dedup call and per projected call.
select
    'raw' as dedup_or_raw,
    setting,
    protein,
    family,
    start,
    "end",
    score
from raw_calls

union all

select
    'dedup' as dedup_or_raw,
    setting,
    protein,
    family,
    start,
    "end",
    score
from dedup_calls

union all

select
    'projected' as dedup_or_raw,
    setting,
    protein,
    family,
    start,
    "end",
    score
from projected_calls
