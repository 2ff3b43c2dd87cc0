-- One row per track, tool, setting and stage: what it cost, and a note on all that is unknown.
with covered as (
    select
        *,
        -- Tasks that name no relative can only be placed when the search has no more than one.
        case
            when not has_queries then null
            when n_named_relatives > 0 or stage = 'build' then n_named_relatives
            when n_named_relatives = 0 and coalesce(n_scored_relatives, 0) <= 1 then coalesce(n_scored_relatives, 0)
        end as n_relatives
    from stage_costs
),

scaled as (
    select
        *,
        if(stage = 'search' and n_relatives is not null, 1000 / greatest(n_relatives, 1), null) as scale
    from covered
),

-- A search is priced by 1,000 queries, and a cluster finder, which has no queries, by its whole run.
charged as (
    select
        *,
        case when stage = 'search' then if(has_queries, scale * core_hours_per_query, core_hours) end as priced_cpu,
        case when stage = 'search' then if(has_queries, scale * gpu_hours_per_query, gpu_hours) end as priced_gpu,
        case
            when peak_rss_bytes is not null then null
            when source = 'reported' then 'Its entry in compute.reported has no peak_rss_bytes.'
            when source is null then 'Its memory is unknown: add a trace, or peak_rss_bytes in compute.reported.'
            when n_tasks = 0 then 'Its memory is unknown, since all of its tasks were wasted.'
            when is_baseline then 'Its memory was too small to measure.'
            else 'No task has a peak_rss: add it to trace.fields if it is not there. A very short task may record none.'
        end as memory_note
    from scaled
)

select
    experiment,
    track,
    tool,
    setting,
    stage,
    n_tasks,
    n_relatives,
    wall_s,
    core_hours,
    gpu_hours,
    wasted_core_hours,
    peak_rss_bytes,
    scale * core_hours_per_query as core_hours_per_1000_queries,
    scale * gpu_hours_per_query as gpu_hours_per_1000_queries,
    priced_cpu * usd_per_core_hour + coalesce(priced_gpu, 0) * usd_per_gpu_hour as cost_usd_est,
    source,
    hardware,
    nullif(concat_ws(
        ' ',
        case
            when source is null
                then 'No task belongs to this search: add a trace and a rule, or figures in compute.reported.'
            when n_tasks = 0 then 'All of its tasks were wasted: add the trace of the launch that made the result.'
            when source = 'reported' and core_hours is null then 'Its entry in compute.reported has no core_hours.'
        end,
        'Tasks may be missing, because a trace was refused: ' || refused_traces || '.',
        if(
            n_without_cpus > 0,
            n_without_cpus || ' of ' || n_tasks || ' tasks lack cpus: add it to trace.fields, or list the HTML report.',
            null
        ),
        if(
            n_without_time > 0,
            n_without_time || ' of ' || n_tasks || ' tasks lack a time: add realtime to trace.fields.',
            null
        ),
        if(
            stage = 'search' and has_queries and lacks_queries,
            'Its hits name queries outside the study: give n_queries, the number that it searched.',
            null
        ),
        case
            when not has_queries
                then if(priced_cpu is null, null, 'It has no queries, so the dollars are of its whole run.')
            when n_named_relatives = 0 and n_relatives is null
                then 'Its relatives are unknown: give its rule a group (?P<relative>...), or report n_relatives.'
            when n_named_relatives between 1 and n_scored_relatives - 1
                then 'The figures cover ' || n_named_relatives || ' of its ' || n_scored_relatives || ' relatives.'
        end,
        if(stage = 'search' and n_scored_relatives is null, 'No search with this tool and setting has hits.', null),
        case
            when core_hours is null then null
            when gpu_hours is null
                then if(is_baseline, 'No GPU time was measured', 'No GPU time is recorded')
                    || if(priced_cpu is null, '', ', so the cost is of the CPU alone')
                    || case
                        when is_baseline then '.'
                        when source = 'reported' then ': if it used a GPU, give gpu_hours.'
                        else ': if it used a GPU, give its rule gpus.'
                    end
            when n_without_gpus > 0
                then 'GPU-hours leave out the ' || n_without_gpus || ' of ' || n_tasks || ' tasks that record no GPUs.'
        end,
        case
            when n_wasted_without_time > 0 then 'Wasted tasks that recorded no time: ' || n_wasted_without_time || '.'
            when source = 'measured' and wasted_core_hours is null then 'Its wasted tasks lack cpus.'
        end,
        if(source = 'reported' or n_tasks > 0, memory_note, null),
        if(has_unused_report, 'Its entry in compute.reported is not used, because it was measured.', null)
    ), '') as note,
    memory_note
from charged
order by track desc, tool asc, stage desc, setting asc
