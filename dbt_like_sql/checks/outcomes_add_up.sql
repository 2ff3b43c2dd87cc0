-- The searches whose annotations' outcomes do not add up to n_true, or that found more or less than they got right.
with totals as (
    select
        tool,
        setting,
        relative,
        truth_set,
        dedup_or_raw,
        coalesce(sum(n) filter (where side = 'annotation'), 0) as n_annotations,
        coalesce(sum(n) filter (where outcome = 'found'), 0) as n_found,
        coalesce(sum(n) filter (where outcome = 'correct'), 0) as n_correct
    from outcomes
    group by tool, setting, relative, truth_set, dedup_or_raw
)

select
    totals.tool,
    totals.setting,
    totals.relative,
    totals.dedup_or_raw,
    totals.n_annotations,
    scores.value as n_true,
    totals.n_found,
    totals.n_correct
from totals
left join scores
    on totals.tool = scores.tool
        and totals.setting = scores.setting
        and totals.relative is not distinct from scores.relative
        and totals.truth_set = scores.truth_set
        and totals.dedup_or_raw = scores.dedup_or_raw
        and scores.stratum_axis = 'all'
        and scores.metric = 'n_true'
where scores.value is distinct from totals.n_annotations or totals.n_found != totals.n_correct
