"""Review files in, records and tables out, and saving that loses nothing."""
