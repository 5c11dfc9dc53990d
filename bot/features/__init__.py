"""Private. One folder for each feature, with its service, views and queries. None imports another."""
