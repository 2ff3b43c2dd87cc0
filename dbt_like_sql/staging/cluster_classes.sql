-- One row per known cluster in scope and biosynthetic class. A hybrid has several, and a cluster with none has a null.
with parts as (
    select
        cluster_id,
        unnest(string_split(coalesce(cluster_class, ''), '/')) as part
    from judged_clusters
)

select distinct
    cluster_id,
    nullif(trim(part), '') as cluster_class
from parts
