"""Gets the paragraphs out of formats that need a parser. It runs as a process of its own."""
