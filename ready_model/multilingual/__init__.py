"""The build of the ready multilingual model."""
