"""The embedded model: llama.cpp in a child process, which also fetches and converts the weights."""
