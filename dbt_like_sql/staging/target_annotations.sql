-- One row per annotation of the truth set in hand on the relative in hand.
select
    protein as target,
    family,
    start,
    "end"
from annotations
where truth_set = $truth_set and relative is not null
