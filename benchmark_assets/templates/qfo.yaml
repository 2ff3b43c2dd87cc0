# 1,000 human proteins against mouse and yeast, judged on Pfam, with phmmer as the baseline.
#
# Downloads, on the first run: about 25 MB.
#   3 UniProt reference proteomes         about 18 MB   estimate
#   3 Pfam proteome files, and the clans  about 7 MB    estimate
# The first run then takes about 10 minutes on two cores (an estimate), nearly all of it phmmer's.
#
# Pfam is fixed at 37.0. UniProt offers single proteomes only of its current release, so these cannot be fixed. Mouse
# and yeast were chosen because their accessions last. The first run keeps its copy of each file and records a
# checksum. To pin a file, add the recorded `sha256` beside its `url`.
name: qfo

queries:
  proteome:
    url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota/UP000005640/UP000005640_9606.fasta.gz
  # Drawn from the proteins that have an annotation. Remove `sample` to use all.
  sample: 1000
  seed: 0

# Ages are TimeTree's, in millions of years since the split from human.
relatives:
  mouse:
    mya: 83.51
    proteome:
      url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota/UP000000589/UP000000589_10090.fasta.gz
  yeast:
    mya: 1164.30
    proteome:
      url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota/UP000002311/UP000002311_559292.fasta.gz

truth_sets:
  pfam:
    release: "37.0"
    families: {url: "https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam37.0/Pfam-A.clans.tsv.gz"}
    files:
      - format: pfam_proteome
        path:
          - url: https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam37.0/proteomes/9606.tsv.gz
          - url: https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam37.0/proteomes/10090.tsv.gz
          - url: https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam37.0/proteomes/559292.tsv.gz

searches:
  - {tool: phmmer, run: phmmer, cores: 2}
  # Your tool, run and timed for you:
  # - {tool: mine, run: [python, mine.py, "{queries}", "{targets}", "{hits}"], format: table}
  # Or run elsewhere, on the FASTA files that every run leaves in results/sequences:
  # - {tool: mine, format: blast, path: "hits/mine.{setting}.{relative}.tsv"}
