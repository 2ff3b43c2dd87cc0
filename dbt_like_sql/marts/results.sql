-- One row per published score. `relatives` comes from the study.
select
    $experiment as experiment,
    scores.tool,
    scores.setting,
    scores.relative,
    relatives.mya,
    scores.truth_set,
    scores.dedup_or_raw,
    scores.stratum_axis,
    scores.stratum_bin,
    scores.metric,
    scores.value,
    scores.ci_low,
    scores.ci_high,
    scores.note
from scores
left join relatives on scores.relative = relatives.relative
where scores.metric not in ('fmax_first_half', 'fmax_second_half')
order by
    scores.tool, scores.setting, scores.relative, scores.truth_set,
    scores.dedup_or_raw, scores.stratum_axis, scores.stratum_bin, scores.metric
