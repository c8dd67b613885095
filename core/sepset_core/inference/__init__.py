"""Exact inference, as a tree of pairwise contractions of tables.

A question is planned in four stages: `network` keeps the tables that it needs, `search` finds a cheap `tree` over them,
`program` lays that tree out as instructions over one buffer, and `machine` runs them. `marginals`, `most_probable`,
`sampling` and `information` are the questions themselves.
"""
