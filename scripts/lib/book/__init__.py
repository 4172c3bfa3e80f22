"""The book: its Markdown pages, its generated figures and its site."""
