"""A review as a workbook, a CSV file, a Word report or JSON."""
