-- One row per track, tool, setting and stage that has executions: their sums, in an order that fixes the last digit.
with timed as (
    select
        executions.track,
        executions.tool,
        executions.setting,
        executions.stage,
        executions.relative,
        executions.is_counted,
        executions.cpus,
        executions.gpus,
        executions.realtime_s,
        executions.peak_rss_bytes,
        executions.hardware,
        executions.n_records,
        executions.cpus * executions.realtime_s as core_s,
        executions.gpus * executions.realtime_s as gpu_s,
        coalesce(
            executions.n_queries, if(cost_bases.has_foreign_queries, null, nullif(cost_bases.n_study_queries, 0))
        ) as n_queries
    from executions
    inner join cost_bases
        on executions.tool = cost_bases.tool and executions.setting is not distinct from cost_bases.setting
            and executions.stage = cost_bases.stage and executions.track = cost_bases.track
    where not executions.is_on_decoy
),

counted as (
    select
        track,
        tool,
        setting,
        stage,
        count(*) as n_tasks,
        count(distinct relative) as n_relatives,
        count(*) - count(realtime_s) as n_without_time,
        count(*) - count(cpus) as n_without_cpus,
        count(*) - count(gpus) as n_without_gpus,
        count(*) - count(n_queries) as n_without_queries,
        sum(realtime_s order by realtime_s) as wall_s,
        sum(core_s order by core_s) / 3600 as core_hours,
        sum(gpu_s order by gpu_s) / 3600 as gpu_hours,
        sum(core_s / n_queries order by core_s, n_queries) / 3600 as core_hours_per_query,
        sum(gpu_s / n_queries order by gpu_s, n_queries) / 3600 as gpu_hours_per_query,
        max(peak_rss_bytes) as peak_rss_bytes,
        string_agg(distinct hardware, '; ' order by hardware) as hardware
    from timed
    where is_counted
    group by track, tool, setting, stage
),

spent as (
    select
        track,
        tool,
        setting,
        stage,
        bool_or(n_records > 0) as is_traced,
        count_if(not is_counted) as n_wasted,
        count_if(not is_counted and realtime_s is null) as n_wasted_without_time,
        count_if(not is_counted and realtime_s is not null and cpus is null) as n_wasted_without_cpus,
        sum(if(is_counted, null, core_s) order by core_s) / 3600 as wasted_core_hours
    from timed
    group by track, tool, setting, stage
)

select
    spent.track,
    spent.tool,
    spent.setting,
    spent.stage,
    spent.is_traced,
    spent.n_wasted_without_time,
    counted.n_relatives,
    counted.n_without_time,
    counted.n_without_cpus,
    counted.n_without_gpus,
    counted.n_without_queries,
    counted.peak_rss_bytes,
    counted.hardware,
    coalesce(counted.n_tasks, 0) as n_tasks,
    if(counted.n_without_time = 0, counted.wall_s, null) as wall_s,
    if(counted.n_without_time + counted.n_without_cpus = 0, counted.core_hours, null) as core_hours,
    if(counted.n_without_time = 0, counted.gpu_hours, null) as gpu_hours,
    if(
        counted.n_without_time + counted.n_without_cpus + counted.n_without_queries = 0,
        counted.core_hours_per_query,
        null
    ) as core_hours_per_query,
    if(counted.n_without_time + counted.n_without_queries = 0, counted.gpu_hours_per_query, null)
        as gpu_hours_per_query,
    case
        when spent.n_wasted = 0 then 0
        when spent.n_wasted_without_cpus = 0 then spent.wasted_core_hours
    end as wasted_core_hours
from spent
left join counted
    on spent.tool = counted.tool and spent.setting is not distinct from counted.setting
        and spent.stage = counted.stage and spent.track = counted.track
