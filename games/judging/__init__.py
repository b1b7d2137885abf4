"""AI verdicts on recorded items and past rounds, their tallies, and the REST calls about judges."""
