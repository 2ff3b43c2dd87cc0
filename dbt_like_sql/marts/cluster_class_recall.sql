-- One row per biosynthetic class of the known clusters in scope. A hybrid counts once in each of its classes.
with parts as (
    select
        cluster_id,
        n_matches,
        n_reciprocal_matches,
        unnest(string_split(coalesce(cluster_class, ''), '/')) as part
    from judged_clusters
),

classified as (
    select distinct
        cluster_id,
        nullif(trim(part), '') as cluster_class,
        n_matches > 0 as is_recovered,
        n_reciprocal_matches > 0 as is_recovered_reciprocally
    from parts
)

select
    $experiment as experiment,
    cluster_class,
    count(*) as n_clusters,
    count_if(is_recovered) as n_recovered,
    count_if(is_recovered) / count(*) as recall,
    count_if(is_recovered_reciprocally) / count(*) as reciprocal_recall,
    $recall_note as note
from classified
group by cluster_class
order by cluster_class
