"""Our own method: a sparse text model for the abstract and for the captions, and one for the figures."""
