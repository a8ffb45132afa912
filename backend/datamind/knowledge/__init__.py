"""What a profile knows beside its findings: documents, SQL tables, a graph, skills and memories."""
