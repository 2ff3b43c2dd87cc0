"""What the searches cost, from Nextflow traces and from the baselines' own records."""
