-- One row per distinct place that annotations are carried to, with the best score. The dedup rule is applied to these.
select
    setting,
    protein,
    family,
    start,
    "end",
    max(score) as score
from carried_annotations
group by setting, protein, family, start, "end"
