"""Building small instances that meet the hypotheses."""
