-- One row per call of each call set, with its verdict. `matches` comes from greedy matching, and has a row for each call.
with calls as (
    select
        call_sets.dedup_or_raw,
        call_sets.setting,
        call_sets.protein,
        call_sets.family,
        call_sets.start,
        call_sets."end",
        call_sets.score,
        matches.true_start,
        matches.true_end
    from call_sets
    positional join matches
),

covered as (
    select
        calls.*,
        list_sum(
            list_transform(
                annotated_spans.spans,
                lambda span: greatest(
                    0, least(span.last, calls."end") - greatest(span.first, calls.start) + 1  -- noqa: RF01
                )
            )
        ) as annotated_residues
    from calls
    left join annotated_spans on calls.protein = annotated_spans.protein
)

select
    dedup_or_raw,
    setting,
    protein,
    family,
    start,
    "end",
    score,
    case
        when true_start is not null then 'correct'
        when 2 * annotated_residues > "end" - start then 'wrong'
        else 'unjudged'
    end as verdict,
    true_start,
    true_end
from covered
