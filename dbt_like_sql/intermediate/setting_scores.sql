-- One row per stratum, tool and setting, with what ranks it: its Fmax, and its Fmax on each half of the groups.
select
    dedup_or_raw,
    stratum_axis,
    stratum_bin,
    tool,
    setting,
    max(value) filter (where metric = 'fmax') as fmax,
    list(value order by metric) filter (where metric in ('fmax_first_half', 'fmax_second_half')) as halves
from scores
where truth_set = $truth_set and metric in ('fmax', 'fmax_first_half', 'fmax_second_half')
group by dedup_or_raw, stratum_axis, stratum_bin, tool, setting
