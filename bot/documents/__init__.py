"""Private. Charts and printable pages."""
