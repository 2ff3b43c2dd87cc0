# Human proteins against 15 Quest for Orthologs relatives, judged on Pfam, Pfam-N and Swiss-Prot, with AlphaFold pLDDT.
#
# Downloads, on the first run: about 32 GB.
#   QfO reference proteomes 2020_04   2.6 GB       recorded
#   Pfam-A regions 38.2               about 5 GB   an estimate
#   Pfam-N 35.0                       17.4 GB      recorded
#   Swiss-Prot 2026_01                1.7 GB       recorded
#   AlphaFold human proteome, v6      5.2 GB       recorded
# They take an hour at 10 MB/s, and go on from where they stopped if you run again. The first run then takes about
# 2 hours on two cores (an estimate), most of it phmmer's.
#
# Every address is that of a fixed release, and the proteomes are pinned by their checksum. The first run records a
# checksum for each other file. To pin one, add the recorded `sha256` beside its `url`.
name: qfo_full

queries:
  proteome:
    # The release with the updated frog. The original 2020_04 has about half as many frog proteins.
    url: &qfo https://ftp.ebi.ac.uk/pub/databases/reference_proteomes/previous_releases/qfo_release-2020_04_with_updated_UP000008143/QfO_release_2020_04_with_updated_UP000008143.tar.gz
    sha256: &pin 29a0f54e4af7d6bdbfe28923efd2f3633e844b0c49b0a9e13d2b08f6a2d66009
    member: Eukaryota/UP000005640_9606.fasta
  # Drawn from the proteins that have an annotation. Remove `sample` to use all: searches take 20 times as long.
  sample: 1000
  seed: 0

# Ages are TimeTree's, in millions of years since the split from human.
relatives:
  chimpanzee: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000002277_9598.fasta}, mya: 6.45}
  rat: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000002494_10116.fasta}, mya: 83.51}
  mouse: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000000589_10090.fasta}, mya: 83.51}
  cow: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000009136_9913.fasta}, mya: 89.48}
  dog: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000002254_9615.fasta}, mya: 89.48}
  opossum: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000002280_13616.fasta}, mya: 159.16}
  chicken: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000000539_9031.fasta}, mya: 318.82}
  frog: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000008143_8364.fasta}, mya: 352.08}
  zebrafish: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000000437_7955.fasta}, mya: 435.13}
  ciona: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000008144_7719.fasta}, mya: 600.96}
  fly: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000000803_7227.fasta}, mya: 692.17}
  worm: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000001940_6239.fasta}, mya: 692.17}
  yeast: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000002311_559292.fasta}, mya: 1164.30}
  arabidopsis: {proteome: {url: *qfo, sha256: *pin, member: Eukaryota/UP000006548_3702.fasta}, mya: 1515.83}
  ecoli: {proteome: {url: *qfo, sha256: *pin, member: Bacteria/UP000000625_83333.fasta}}

# These releases are later than the proteomes. Where Pfam's MD5 or Swiss-Prot's sequence shows that a protein has
# changed since, its annotations are dropped, and counted in a warning.
truth_sets:
  pfam:
    release: "38.2"
    families: {url: "https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam38.2/Pfam-A.clans.tsv.gz"}
    files:
      - format: pfam_regions
        path: {url: "https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam38.2/Pfam-A.regions.tsv.gz"}
  pfam_n:
    release: "35.0"
    families: {url: "https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam35.0/Pfam-A.clans.tsv.gz"}
    files:
      - format: stockholm
        path: {url: "https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam35.0/Pfam-N.gz"}
  swissprot:
    release: "2026_01"
    kind: features
    reachable_via: pfam
    files:
      - format: swissprot
        path:
          url: https://ftp.uniprot.org/pub/databases/uniprot/previous_releases/release-2026_01/knowledgebase/uniprot_sprot-only2026_01.tar.gz
          member: uniprot_sprot.dat.gz

plddt:
  url: https://ftp.ebi.ac.uk/pub/databases/alphafold/v6/UP000005640_9606_HUMAN_v6.tar

searches:
  - {tool: phmmer, run: phmmer}
  # Your tool, run and timed for you:
  # - {tool: mine, run: [python, mine.py, "{queries}", "{targets}", "{hits}"], format: table}
  # Or run elsewhere, on the FASTA files that every run leaves in results/sequences:
  # - {tool: mine, format: blast, path: "hits/mine.{setting}.{relative}.tsv"}
