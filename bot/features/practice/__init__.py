"""A student's own words, repeated at growing intervals."""
