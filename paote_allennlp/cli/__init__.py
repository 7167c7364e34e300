"""The `paote` command."""
