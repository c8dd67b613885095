"""Processes that answer the requests which are not bounded, so that the API's own process does only bounded work.

A helper runs the same application, one request at a time, and may be killed at any moment. The `forker` makes helpers,
the API keeps them in a `pool`, and each is `serving` requests that come as `messages`.
"""
