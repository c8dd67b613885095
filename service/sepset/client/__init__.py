"""A Python client for the service. It speaks HTTP alone, and loads no analysis, numpy or Flask."""

from sepset.client.answers import Answer
from sepset.client.calls import Client
from sepset.client.connection import ClientError, Problem, Unreachable
from sepset.client.graphs import document_from_graph
from sepset.client.jobs import Job

__all__ = ["Answer", "Client", "ClientError", "Job", "Problem", "Unreachable", "document_from_graph"]
