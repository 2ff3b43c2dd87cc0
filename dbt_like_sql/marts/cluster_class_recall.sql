-- One row per biosynthetic class of the known clusters in scope. A hybrid counts once in each of its classes.
with classified as (
    select
        cluster_classes.cluster_class,
        judged_clusters.n_matches > 0 as is_recovered,
        judged_clusters.n_reciprocal_matches > 0 as is_recovered_reciprocally
    from judged_clusters
    inner join cluster_classes on judged_clusters.cluster_id = cluster_classes.cluster_id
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
