"""Rebuilding the weights of the splitter: see docs/splitting.md."""
