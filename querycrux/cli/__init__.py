"""The `querycrux` command. Each subcommand imports what it needs, so that `parse` starts quickly."""
