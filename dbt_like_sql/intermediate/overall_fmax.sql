-- One row per search and truth set, with its Fmax on all annotations, from which its tool's best setting is chosen.
select
    tool,
    setting,
    relative,
    truth_set,
    value
from scores
where metric = 'fmax' and stratum_axis = 'all' and dedup_or_raw = $calls
