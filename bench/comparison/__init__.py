"""Times orcplan beside its peers; bench/compare runs this."""
