"""The messages of truthscore.v1, generated from its .proto files."""
