-- The annotations that two calls of one call set were matched to.
select
    setting,
    truth_set,
    dedup_or_raw,
    protein,
    family,
    true_start,
    true_end
from judged_calls
where verdict = 'correct'
group by setting, truth_set, dedup_or_raw, protein, family, true_start, true_end
having count(*) > 1
