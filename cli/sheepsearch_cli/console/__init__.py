"""The user's side of a command: arguments and files in, text and files out, and Ctrl-C."""
