-- One row per call and true annotation that may be matched, in the order in which matching walks them.
with annotations_with_copies as (
    select
        protein,
        family,
        start,
        "end",
        row_number() over () as annotation,
        count(*) over (partition by protein, family) as n_copies
    from query_annotations
),

pairs as (
    select
        calls.dedup_or_raw,
        calls.protein,
        calls.family,
        calls.start,
        calls."end",
        truth.start as true_start,
        truth."end" as true_end,
        truth.annotation,
        truth.n_copies,
        calls.score * $direction as merit,
        least(calls."end", truth."end") - greatest(calls.start, truth.start) + 1 as shared,
        greatest(calls."end", truth."end") - least(calls.start, truth.start) + 1 as spanned
    from call_sets as calls
    inner join annotations_with_copies as truth
        on calls.protein = truth.protein
            and calls.family = truth.family
            and calls.start <= truth."end"
            and calls."end" >= truth.start
),

candidates as (
    select
        dedup_or_raw,
        protein,
        family,
        start,
        "end",
        true_start,
        true_end,
        annotation,
        n_copies,
        merit,
        -- Single residues come after all longer annotations, and are equal among themselves.
        case when true_start = true_end then 0 else shared / spanned end as fit
    from pairs
    where 2 * shared >= spanned or (true_start = true_end and shared = 1)
)

select
    dedup_or_raw,
    protein,
    family,
    start,
    "end",
    true_start,
    true_end
from candidates
-- The other copies of its family can take at most n_copies - 1 of an annotation's best calls.
qualify rank() over (partition by annotation, dedup_or_raw = 'raw' order by merit desc, fit desc) <= n_copies
order by merit desc, fit desc, start asc, "end" asc, true_start asc, true_end asc
