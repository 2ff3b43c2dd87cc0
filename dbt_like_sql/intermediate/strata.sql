-- One row per true annotation of a query and stratum that holds it. `memberships` comes from the axes and subsets.
select
    reachability.protein,
    reachability.family,
    reachability.start,
    reachability."end",
    reachability.is_reachable,
    memberships.stratum_axis,
    memberships.stratum_bin,
    protein_groups.protein_group
from reachability
inner join protein_groups on reachability.protein = protein_groups.protein
inner join memberships
    on reachability.protein = memberships.protein
        and reachability.family = memberships.family
        and reachability.start = memberships.start
        and reachability."end" = memberships."end"
order by
    reachability.protein, reachability.family, reachability.start, reachability."end",
    memberships.stratum_axis, memberships.stratum_bin
