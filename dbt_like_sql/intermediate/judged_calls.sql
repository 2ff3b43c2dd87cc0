-- One row per raw call and per dedup call, with its verdict. `matches` comes from greedy matching.
with calls as (
    select
        call_sets.dedup_or_raw,
        call_sets.protein,
        call_sets.family,
        call_sets.start,
        call_sets."end",
        call_sets.score,
        list_sum(
            list_transform(
                annotated_spans.spans,
                lambda span: greatest(
                    0, least(span.last, call_sets."end") - greatest(span.first, call_sets.start) + 1  -- noqa: RF01
                )
            )
        ) as annotated_residues
    from call_sets
    left join annotated_spans on call_sets.protein = annotated_spans.protein
)

select
    calls.dedup_or_raw,
    calls.protein,
    calls.family,
    calls.start,
    calls."end",
    calls.score,
    case
        when matches.true_start is not null then 'correct'
        when 2 * calls.annotated_residues > calls."end" - calls.start then 'wrong'
        else 'unjudged'
    end as verdict,
    matches.true_start,
    matches.true_end
from calls
left join matches
    on calls.dedup_or_raw = matches.dedup_or_raw
        and calls.protein = matches.protein
        and calls.family = matches.family
        and calls.start = matches.start
        and calls."end" = matches."end"
