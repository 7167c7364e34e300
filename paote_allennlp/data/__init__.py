"""Records, file formats, the benchmark catalogue and scoring."""
