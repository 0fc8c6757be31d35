"""What a file's cells mean: header, shape, headings and the column of terms."""
