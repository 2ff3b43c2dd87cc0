-- The strata whose Fmax is not the highest point of their stored curve.
select
    scores.setting,
    scores.truth_set,
    scores.dedup_or_raw,
    scores.stratum_axis,
    scores.stratum_bin
from scores
left join curves
    on scores.setting = curves.setting
        and scores.truth_set = curves.truth_set
        and scores.dedup_or_raw = curves.dedup_or_raw
        and scores.stratum_axis = curves.stratum_axis
        and scores.stratum_bin = curves.stratum_bin
where scores.metric = 'fmax'
group by scores.setting, scores.truth_set, scores.dedup_or_raw, scores.stratum_axis, scores.stratum_bin, scores.value
having abs(scores.value - coalesce(max(curves.f), 0)) > 1e-9
