-- The annotations that are not within a protein of their proteome.
select
    annotations.protein,
    annotations.family,
    annotations.start,
    annotations."end"
from annotations
left join proteins on annotations.protein = proteins.protein
where proteins.protein is null or annotations.start > annotations."end" or annotations."end" > proteins.length
