-- One row per annotated query, numbered by its set of domain families. Paralogues share a number.
with family_sets as (
    select
        protein,
        list_sort(list(distinct family)) as families
    from annotations
    where truth_set = coalesce($reachable_via, $truth_set) and relative is null
    group by protein
),

queries as (
    select distinct protein from query_annotations
)

select
    queries.protein,
    -- A protein with features and no domain has no known paralogue, so it stands alone.
    dense_rank() over (
        order by family_sets.families, case when family_sets.families is null then queries.protein end
    ) - 1 as protein_group
from queries
left join family_sets on queries.protein = family_sets.protein
