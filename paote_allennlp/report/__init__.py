"""A report ranks the pros, the cons and the requests of extracted reviews."""
