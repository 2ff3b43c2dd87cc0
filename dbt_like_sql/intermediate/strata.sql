-- One row per true annotation of a query and stratum that holds it. An axis is one entry of `bins`.
with described as (
    select
        reachability.protein,
        reachability.family,
        reachability.start,
        reachability."end",
        reachability.is_reachable,
        protein_groups.protein_group,
        reachability."end" - reachability.start + 1 as length,
        plddt.plddt,
        identity.identity
    from reachability
    inner join protein_groups on reachability.protein = protein_groups.protein
    left join plddt on reachability.protein = plddt.protein
    left join identity
        on reachability.protein = identity.protein
            and reachability.family = identity.family
            and reachability.start = identity.start
            and reachability."end" = identity."end"
),

bins as (
    select
        protein,
        family,
        start,
        "end",
        is_reachable,
        protein_group,
        unnest(['all', 'length', 'plddt', 'identity', 'feature_type']) as stratum_axis,
        unnest([
            'all',
            case
                when length = 1 then '1'
                when length <= 15 then '2-15'
                when length <= 30 then '16-30'
                when length <= 60 then '31-60'
                when length <= 120 then '61-120'
                when length <= 250 then '121-250'
                else '251+'
            end,
            case
                when plddt < 50 then '0-50'
                when plddt < 70 then '50-70'
                when plddt < 90 then '70-90'
                when plddt >= 90 then '90-100'
            end,
            case
                when not $has_identity then null
                when identity < 20 then '0-20'
                when identity < 30 then '20-30'
                when identity < 40 then '30-40'
                when identity < 60 then '40-60'
                when identity >= 60 then '60-100'
                else 'no_family'
            end,
            case when $reachable_via is not null then family end
        ]) as stratum_bin
    from described
)

select
    protein,
    family,
    start,
    "end",
    is_reachable,
    stratum_axis,
    stratum_bin,
    protein_group
from bins
where stratum_bin is not null
order by protein, family, start, "end", stratum_axis
