-- The annotations that two raw calls, or two dedup calls, were matched to.
select
    dedup_or_raw,
    protein,
    family,
    true_start,
    true_end
from judged_calls
where verdict = 'correct'
group by dedup_or_raw, protein, family, true_start, true_end
having count(*) > 1
