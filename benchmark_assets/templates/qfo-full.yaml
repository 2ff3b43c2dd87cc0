# Human proteins against 15 Quest for Orthologs relatives, judged on Pfam, Pfam-N and Swiss-Prot, with AlphaFold pLDDT.
#
# Downloads, on the first run: about 31 GB.
#   QfO reference proteomes 2020_04   2.6 GB         recorded
#   Pfam-A regions 38.2               about 5 GB     recorded, roughly
#   Pfam-N 35.0                       17.4 GB        recorded
#   Swiss-Prot, current release       under 0.8 GB   estimate: it grows with each release
#   AlphaFold human proteome, v6      5.2 GB         recorded
#
# No checksums are given here. The first run records one for each file and keeps its copy. To pin a file, add the
# recorded `sha256` beside its `url`.
name: qfo_full

queries:
  proteome:
    # The release with the updated frog. The original 2020_04 has about half as many frog proteins.
    url: &qfo https://ftp.ebi.ac.uk/pub/databases/reference_proteomes/previous_releases/qfo_release-2020_04_with_updated_UP000008143/QfO_release_2020_04_with_updated_UP000008143.tar.gz
    member: Eukaryota/UP000005640_9606.fasta
  # Drawn from the proteins that have an annotation. Remove `sample` to use all: searches take 20 times as long.
  sample: 1000
  seed: 0

# Ages are TimeTree's, in millions of years since the split from human.
relatives:
  chimpanzee: {proteome: {url: *qfo, member: Eukaryota/UP000002277_9598.fasta}, mya: 6.45}
  rat: {proteome: {url: *qfo, member: Eukaryota/UP000002494_10116.fasta}, mya: 83.51}
  mouse: {proteome: {url: *qfo, member: Eukaryota/UP000000589_10090.fasta}, mya: 83.51}
  cow: {proteome: {url: *qfo, member: Eukaryota/UP000009136_9913.fasta}, mya: 89.48}
  dog: {proteome: {url: *qfo, member: Eukaryota/UP000002254_9615.fasta}, mya: 89.48}
  opossum: {proteome: {url: *qfo, member: Eukaryota/UP000002280_13616.fasta}, mya: 159.16}
  chicken: {proteome: {url: *qfo, member: Eukaryota/UP000000539_9031.fasta}, mya: 318.82}
  frog: {proteome: {url: *qfo, member: Eukaryota/UP000008143_8364.fasta}, mya: 352.08}
  zebrafish: {proteome: {url: *qfo, member: Eukaryota/UP000000437_7955.fasta}, mya: 435.13}
  ciona: {proteome: {url: *qfo, member: Eukaryota/UP000008144_7719.fasta}, mya: 600.96}
  fly: {proteome: {url: *qfo, member: Eukaryota/UP000000803_7227.fasta}, mya: 692.17}
  worm: {proteome: {url: *qfo, member: Eukaryota/UP000001940_6239.fasta}, mya: 692.17}
  yeast: {proteome: {url: *qfo, member: Eukaryota/UP000002311_559292.fasta}, mya: 1164.30}
  arabidopsis: {proteome: {url: *qfo, member: Eukaryota/UP000006548_3702.fasta}, mya: 1515.83}
  ecoli: {proteome: {url: *qfo, member: Bacteria/UP000000625_83333.fasta}}

# These releases are later than the proteomes. Where Pfam's MD5 or Swiss-Prot's sequence shows that a protein has
# changed since, its annotations are dropped, and counted in a warning.
truth_sets:
  pfam:
    release: "38.2"
    files:
      - format: pfam_regions
        path: {url: "https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam38.2/Pfam-A.regions.tsv.gz"}
  pfam_n:
    release: "35.0"
    files:
      - format: stockholm
        path: {url: "https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam35.0/Pfam-N.gz"}
  swissprot:
    kind: features
    reachable_via: pfam
    files:
      - format: swissprot
        path:
          url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete/uniprot_sprot.dat.gz

plddt:
  url: https://ftp.ebi.ac.uk/pub/databases/alphafold/v6/UP000005640_9606_HUMAN_v6.tar

searches:
  - {tool: phmmer, run: phmmer}
  # Your tool, searched against the same proteomes, which the first run leaves in results/downloads.
  # - {tool: mine, format: blast, path: "hits/mine.{setting}.{relative}.tsv"}
