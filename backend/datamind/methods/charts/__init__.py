"""The drawings that methods share. Each takes a figure and numbers that are already computed."""
