-- One row per search, truth set, call set and headline metric, on all annotations. Best settings are chosen from these.
select
    tool,
    setting,
    relative,
    truth_set,
    dedup_or_raw,
    metric,
    value,
    ci_low,
    ci_high
from scores
where stratum_axis = 'all' and metric in ('fmax', 'auprc', 'median_iou', 'fmax_ceiling')
