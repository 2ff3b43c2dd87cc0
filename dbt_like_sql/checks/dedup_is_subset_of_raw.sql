-- The dedup calls that are not raw calls with the same score.
select
    dedup_calls.protein,
    dedup_calls.family,
    dedup_calls.start,
    dedup_calls."end"
from dedup_calls
anti join raw_calls
    on dedup_calls.setting = raw_calls.setting
        and dedup_calls.truth_set = raw_calls.truth_set
        and dedup_calls.protein = raw_calls.protein
        and dedup_calls.family = raw_calls.family
        and dedup_calls.start = raw_calls.start
        and dedup_calls."end" = raw_calls."end"
        and dedup_calls.score = raw_calls.score
