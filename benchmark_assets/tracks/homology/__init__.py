"""The homology track: are the homologues of a query ranked above unrelated proteins?"""
