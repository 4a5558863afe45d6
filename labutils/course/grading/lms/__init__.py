"""The files of learning management systems."""
