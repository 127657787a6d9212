"""Characters and foes as the rows of a CSV file or a workbook."""
