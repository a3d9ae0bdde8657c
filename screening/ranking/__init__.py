"""Likely includes first. It knows nothing of the database, so that `simulate` and the worker share all of it."""
