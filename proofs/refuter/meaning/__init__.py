"""What each operator and binder comes to on one instance."""
