"""The mathematics of graphical models. Knows nothing of HTTP, SQL or queues."""
