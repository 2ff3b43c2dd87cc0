-- One row per true annotation of a query: whether a hit in the relative could have found it.
with linking_families as (
    select distinct
        protein,
        family,
        relative is null as is_query
    from annotations
    where truth_set = $reachable_via
),

features_by_family as (
    select distinct
        linking_families.family as linking_family,
        target_annotations.family as feature
    from target_annotations
    inner join linking_families on target_annotations.target = linking_families.protein
    where not linking_families.is_query
),

reachable_features as (
    select distinct
        linking_families.protein,
        features_by_family.feature
    from linking_families
    inner join features_by_family on linking_families.family = features_by_family.linking_family
    where linking_families.is_query
)

select
    query_annotations.protein,
    query_annotations.family,
    query_annotations.start,
    query_annotations."end",
    case
        when $relative is null then true
        when $reachable_via is not null then reachable_features.feature is not null
        else query_annotations.family in (select target_annotations.family from target_annotations)
    end as is_reachable
from query_annotations
left join reachable_features
    on query_annotations.protein = reachable_features.protein
        and query_annotations.family = reachable_features.feature
order by query_annotations.protein, query_annotations.family, query_annotations.start, query_annotations."end"
