# SCOP40, all against all: the homology benchmark of the Foldseek and Reseek papers, with phmmer as the baseline.
#
# Downloads, on the first run: 2.3 MB.
#   The sequences of 11,206 domains   2.1 MB   pinned
#   The classes of 11,211 domains     0.2 MB   pinned
# The first run then takes about 4 minutes on two cores, nearly all of it phmmer's.
#
# SCOPe and ASTRAL are the work of Fox, Brenner and Chandonia. These copies are those of the Reseek paper.
name: scop40

homology:
  domains:
    url: https://raw.githubusercontent.com/rcedgar/reseek_scop40/553af5a0bd445565b7e42aa25fad14a9e35afcd3/data/scop40.fa
    sha256: 9e1d8cdf9223169ea614b5ba3b5b3882e8dc48edabaec8a18c99d4590b0f8ff5
  classes:
    url: https://raw.githubusercontent.com/rcedgar/reseek_scop40/553af5a0bd445565b7e42aa25fad14a9e35afcd3/data/scop_lookup.fix.tsv
    sha256: 35a09c180af6c224287330e474b02469da58d03cf3efb771f49327f250aa6453
  searches:
    # More `cores` make it quicker.
    - {tool: phmmer, run: phmmer, score: evalue, cores: 2}
    # The baseline that has published figures. It needs BLAST+ (Debian: ncbi-blast+), and 2 minutes more.
    # - {tool: blastp, run: blastp, score: evalue, cores: 2}
    # Your tool, run and timed for you. It writes a table with the columns query, target and score.
    # - {tool: mine, run: [python, mine.py, "{queries}", "{targets}", "{hits}"], format: pairs}
    # Or run elsewhere, on results/sequences/domains.fasta or on the domains' structures:
    # - {tool: foldseek, format: blast, path: hits/foldseek.m8}
