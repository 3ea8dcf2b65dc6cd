"""From evidence to verdicts, for claims, answers and documents."""
