-- One row per tool, setting and stage: what it cost, and a note on all that is unknown.
with covered as (
    select
        *,
        -- Tasks that name no relative can only be placed when the search has no more than one.
        case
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
)

select
    experiment,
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
    scale * (core_hours_per_query * usd_per_core_hour + coalesce(gpu_hours_per_query, 0) * usd_per_gpu_hour)
        as cost_usd_est,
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
            stage = 'search' and lacks_queries,
            'Its hits name queries outside the study: give n_queries, the number that it searched.',
            null
        ),
        case
            when n_named_relatives = 0 and n_relatives is null
                then 'Its relatives are unknown: give its rule a group (?P<relative>...), or report n_relatives.'
            when n_named_relatives between 1 and n_scored_relatives - 1
                then 'The figures cover ' || n_named_relatives || ' of its ' || n_scored_relatives || ' relatives.'
        end,
        if(stage = 'search' and n_scored_relatives is null, 'No search with this tool and setting has hits.', null),
        case
            when core_hours is null then null
            when is_baseline then 'No GPU time was measured, so the cost is of the CPU alone.'
            when gpu_hours is null
                then 'No GPU time is recorded, so the cost is of the CPU alone: if it used a GPU, give '
                    || if(source = 'reported', 'gpu_hours.', 'its rule gpus.')
            when n_without_gpus > 0
                then 'GPU-hours leave out the ' || n_without_gpus || ' of ' || n_tasks || ' tasks that record no GPUs.'
        end,
        case
            when n_wasted_without_time > 0 then 'Wasted tasks that recorded no time: ' || n_wasted_without_time || '.'
            when source = 'measured' and wasted_core_hours is null then 'Its wasted tasks lack cpus.'
        end,
        if(
            n_tasks > 0 and peak_rss_bytes is null,
            if(is_baseline, 'Its memory was too small to measure.', 'No task has a peak_rss: add it to trace.fields.'),
            null
        ),
        if(has_unused_report, 'Its entry in compute.reported is not used, because it was measured.', null)
    ), '') as note
from scaled
order by tool asc, stage desc, setting asc
