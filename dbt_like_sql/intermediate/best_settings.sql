-- One row per stratum and tool, with its best setting. Among equals, the first by name is best.
with settings as (
    select
        dedup_or_raw,
        stratum_axis,
        stratum_bin,
        tool,
        setting,
        max(value) filter (where metric = 'fmax') as fmax,
        max(value) filter (where metric = 'fmax_first_half') as first_half,
        max(value) filter (where metric = 'fmax_second_half') as second_half
    from scores
    where truth_set = $truth_set
    group by dedup_or_raw, stratum_axis, stratum_bin, tool, setting
)

select
    dedup_or_raw,
    stratum_axis,
    stratum_bin,
    tool,
    first(setting order by fmax desc, setting asc) as best_setting,
    count(*) as n_settings,
    max(fmax) as fmax,
    (
        first(second_half order by first_half desc, setting asc)
        + first(first_half order by second_half desc, setting asc)
    ) / 2 as cross_fitted_fmax
from settings
group by dedup_or_raw, stratum_axis, stratum_bin, tool
order by dedup_or_raw asc, stratum_axis asc, stratum_bin asc, max(fmax) desc, tool asc
