- id: corrige
  name: corrige
  description: Check the mathematics of course documents.
  entry: corrige check
  language: python
  files: (?i)\.(tex|md|qmd|rmd|ipynb)$
