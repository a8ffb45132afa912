"""The methods, one a file. Import them from `datamind.methods`."""
