-- One row per annotated query, with the disjoint spans that its annotations cover.
with reaches as (
    select
        protein,
        start,
        "end",
        max("end") over (
            partition by protein order by start, "end" rows between unbounded preceding and 1 preceding
        ) as covered_to
    from query_annotations
)

select
    protein,
    list(struct_pack(first := greatest(start, covered_to + 1), last := "end")) as spans
from reaches
where "end" > coalesce(covered_to, 0)
group by protein
