-- The costs that are not reported, and whose tasks or core-hours are not those of their counted executions.
with counted as (
    select
        track,
        tool,
        setting,
        stage,
        count(*) as n_tasks,
        if(count(cpus * realtime_s) = count(*), sum(cpus * realtime_s / 3600), null) as core_hours
    from executions
    where is_counted and tool is not null and not is_on_decoy
    group by track, tool, setting, stage
)

select
    coalesce(compute.tool, counted.tool) as tool,
    coalesce(compute.setting, counted.setting) as setting,
    compute.core_hours,
    counted.core_hours as counted_core_hours
from compute
full join counted
    on compute.tool = counted.tool and compute.setting is not distinct from counted.setting
        and compute.stage = counted.stage and compute.track = counted.track
where compute.source is distinct from 'reported'
    and (
        coalesce(compute.n_tasks, 0) != coalesce(counted.n_tasks, 0)
        or (compute.core_hours is null) != (counted.core_hours is null)
        or abs(compute.core_hours - counted.core_hours) > 1e-9 * counted.core_hours
    )
