"""The protein-domain method, from FASTA files and hits to scores and rankings."""
