"""The statistics behind the methods: arrays in, numbers out, no wording."""
