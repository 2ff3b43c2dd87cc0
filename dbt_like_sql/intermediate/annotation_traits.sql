-- One row per true annotation of a query, with all that an axis or a subset's condition can ask about it.
select
    reachability.protein,
    reachability.family,
    reachability.start,
    reachability."end",
    annotations.own_family,
    families.clan,
    reachability."end" - reachability.start + 1 as length,
    proteins.length as protein_length,
    count(*) over (partition by reachability.protein) as n_annotations,
    identity.identity,
    plddt.plddt,
    reachability.is_reachable
from reachability
inner join annotations
    on reachability.truth_set = annotations.truth_set
        and reachability.protein = annotations.protein
        and reachability.family = annotations.family
        and reachability.start = annotations.start
        and reachability."end" = annotations."end"
inner join proteins on reachability.protein = proteins.protein
left join families on annotations.own_family = families.family
left join plddt on reachability.protein = plddt.protein
left join identity
    on reachability.protein = identity.protein
        and reachability.family = identity.family
        and reachability.start = identity.start
        and reachability."end" = identity."end"
order by reachability.protein, reachability.family, reachability.start, reachability."end"
