"""Testing recipes on a topic's own decisions, and showing what was found."""
