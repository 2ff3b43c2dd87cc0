# 1,000 human proteins against zebrafish and yeast, judged on Pfam, with phmmer as the baseline.
#
# Downloads, on the first run: about 30 MB.
#   3 UniProt reference proteomes   about 20 MB   estimate
#   3 Pfam proteome files           about 10 MB   estimate
#
# These addresses follow the publishers' current releases, so they carry no checksum here. The first run records
# one for each file and keeps its copy. To pin a file, add the recorded `sha256` beside its `url`.
name: qfo

queries:
  proteome:
    url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota/UP000005640/UP000005640_9606.fasta.gz
  # Drawn from the proteins that have an annotation. Remove `sample` to use all.
  sample: 1000
  seed: 0

# Ages are TimeTree's, in millions of years since the split from human.
relatives:
  zebrafish:
    mya: 435.13
    proteome:
      url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota/UP000000437/UP000000437_7955.fasta.gz
  yeast:
    mya: 1164.30
    proteome:
      url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota/UP000002311/UP000002311_559292.fasta.gz

truth_sets:
  pfam:
    files:
      - format: pfam_proteome
        path:
          - url: https://ftp.ebi.ac.uk/pub/databases/Pfam/current_release/proteomes/9606.tsv.gz
          - url: https://ftp.ebi.ac.uk/pub/databases/Pfam/current_release/proteomes/7955.tsv.gz
          - url: https://ftp.ebi.ac.uk/pub/databases/Pfam/current_release/proteomes/559292.tsv.gz

searches:
  - {tool: phmmer, run: phmmer}
  # Your tool, searched against the same proteomes, which the first run leaves in results/downloads.
  # - {tool: mine, format: blast, path: "hits/mine.{setting}.{relative}.tsv"}
