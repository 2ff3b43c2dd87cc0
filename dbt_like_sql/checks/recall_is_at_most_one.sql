-- The strata in which more was found than there is to find.
select
    setting,
    truth_set,
    dedup_or_raw,
    stratum_axis,
    stratum_bin
from scores
group by setting, truth_set, dedup_or_raw, stratum_axis, stratum_bin
having max(value) filter (where metric in ('fmax_recall', 'recall_reachable')) > 1
    or max(value) filter (where metric = 'n_correct') > max(value) filter (where metric = 'n_true')
