"""What `corrige check` prints, and the repairs that it writes."""
