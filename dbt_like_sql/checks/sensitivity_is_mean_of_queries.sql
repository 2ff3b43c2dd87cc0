-- The sensitivities of one tool, on all queries, that are not the mean of the stored queries' own.
with means as (
    select
        setting,
        truth_set,
        level,
        avg(sensitivity) as sensitivity
    from query_sensitivities
    group by setting, truth_set, level
)

select
    homology.setting,
    homology.truth_set,
    homology.level
from homology
left join means
    on homology.setting = means.setting
        and homology.truth_set is not distinct from means.truth_set
        and homology.level = means.level
where homology.metric = 'sensitivity_to_first_fp'
    and homology.stratum_axis = 'all'
    and abs(coalesce(homology.value, -1) - coalesce(means.sensitivity, -1)) > 1e-9
