-- One row per raw call and per dedup call.
select
    'raw' as dedup_or_raw,
    protein,
    family,
    start,
    "end",
    score
from raw_calls

union all

select
    'dedup' as dedup_or_raw,
    protein,
    family,
    start,
    "end",
    score
from dedup_calls
