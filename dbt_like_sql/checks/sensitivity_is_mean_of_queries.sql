-- The sensitivities on all queries that are not the mean of the stored queries' own.
with means as (
    select
        tool,
        setting,
        truth_set,
        level,
        avg(sensitivity) as sensitivity
    from query_sensitivities
    group by tool, setting, truth_set, level
)

select
    homology.tool,
    homology.setting,
    homology.truth_set,
    homology.level
from homology
left join means
    on homology.tool = means.tool
        and homology.setting = means.setting
        and homology.truth_set is not distinct from means.truth_set
        and homology.level = means.level
where homology.metric = 'sensitivity_to_first_fp'
    and homology.stratum_axis = 'all'
    and abs(coalesce(homology.value, -1) - coalesce(means.sensitivity, -1)) > 1e-9
