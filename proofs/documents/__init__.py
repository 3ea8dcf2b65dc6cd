"""From a file to steps, each with its role and hypotheses."""
