"""Models behind a server, each through its LangChain integration."""
