"""One module for each command of workbook.py."""
