"""A channel whose game never ends by itself."""
