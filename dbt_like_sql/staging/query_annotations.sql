-- One row per annotation of the truth set in hand on a query.
select
    protein,
    family,
    start,
    "end"
from annotations
where truth_set = $truth_set and relative is null
