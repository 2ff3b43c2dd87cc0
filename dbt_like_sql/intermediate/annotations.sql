-- One row per distinct true annotation as it is scored. `families` has rows only for a truth set scored by clan.
with renamed as (
    select
        family_annotations.protein,
        coalesce(families.clan, family_annotations.family) as family,
        family_annotations.start,
        family_annotations."end",
        family_annotations.family as own_family,
        family_annotations.file,
        family_annotations.line
    from family_annotations
    left join families on family_annotations.family = families.family
)

select
    protein,
    family,
    start,
    "end",
    arg_min(file, own_family) as file,
    arg_min(line, own_family) as line,
    min(own_family) as own_family
from renamed
group by protein, family, start, "end"
order by protein, family, start, "end"
