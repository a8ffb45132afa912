"""The tools, served to coding agents over the Model Context Protocol."""
