"""Sending the messages in the outbox."""
