"""Private. Pictures of tiles, charts, spreadsheets and worksheets."""
