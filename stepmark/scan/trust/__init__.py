"""Which readings of a scan can be trusted, and which need a person."""
