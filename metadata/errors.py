"""The error for a faulty record, or a request for one that does not exist."""


class MetadataError(ValueError):
    """A record or a request for one is wrong. The message names the cause and the remedy."""
