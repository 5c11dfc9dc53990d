"""Charts and printable pages."""
