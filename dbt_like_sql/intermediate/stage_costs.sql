-- One row per track, tool, setting and stage: its measured figures or, without core-hours, its reported ones.
with paired as (
    select
        bases.*,
        measured.* exclude (track, tool, setting, stage),  -- noqa: RF02
        case
            when bases.is_reported and measured.core_hours is null then 'reported'
            when measured.tool is not null then 'measured'
        end as source,
        coalesce(bases.reported_n_queries, if(bases.has_foreign_queries, null, nullif(bases.n_study_queries, 0)))
            as n_reported_queries
    from cost_bases as bases
    left join measured_costs as measured
        on bases.tool = measured.tool and bases.setting is not distinct from measured.setting
            and bases.stage = measured.stage and bases.track = measured.track
)

select
    experiment,
    track,
    tool,
    setting,
    stage,
    source,
    n_scored_relatives,
    usd_per_core_hour,
    usd_per_gpu_hour,
    n_study_queries is not null as has_queries,
    if(source = 'reported', null, n_tasks) as n_tasks,
    if(source = 'reported', coalesce(reported_n_relatives, 0), n_relatives) as n_named_relatives,
    if(source = 'reported', reported_wall_s, wall_s) as wall_s,
    if(source = 'reported', reported_core_hours, core_hours) as core_hours,
    if(source = 'reported', reported_gpu_hours, gpu_hours) as gpu_hours,
    if(source = 'reported', null, wasted_core_hours) as wasted_core_hours,
    if(source = 'reported', reported_peak_rss_bytes, peak_rss_bytes) as peak_rss_bytes,
    if(source = 'reported', reported_core_hours / n_reported_queries, core_hours_per_query) as core_hours_per_query,
    if(source = 'reported', reported_gpu_hours / n_reported_queries, gpu_hours_per_query) as gpu_hours_per_query,
    if(source = 'reported', reported_hardware, hardware) as hardware,
    if(source = 'reported', n_reported_queries is null, n_without_queries > 0) as lacks_queries,
    if(source = 'reported', 0, n_without_time) as n_without_time,
    if(source = 'reported', 0, n_without_cpus) as n_without_cpus,
    if(source = 'reported', 0, n_without_gpus) as n_without_gpus,
    if(source = 'reported', 0, n_wasted_without_time) as n_wasted_without_time,
    if(source is null or (source = 'measured' and is_traced), refused_traces, null) as refused_traces,
    source = 'measured' and is_reported as has_unused_report,
    source = 'measured' and not is_traced as is_baseline
from paired
