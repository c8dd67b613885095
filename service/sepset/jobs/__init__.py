"""The job protocol: an accepted job is run at least once, and commits at most one result."""
