"""Points over a week, a season and all time."""
