"""The assistant: a bounded loop that calls tools, and answers from what they found."""
