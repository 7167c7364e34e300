"""From an archive to a folder that runs without torch."""
