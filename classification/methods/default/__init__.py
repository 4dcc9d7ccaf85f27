"""Our own method: a linear expert for each source, which likeness to the description leads until decisions are many."""
